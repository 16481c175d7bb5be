// Live reload by long polling: the server responds when it has a version other than this page's.
(async () => {
  const RETRY_DELAY_MS = 1000;
  const version = document.documentElement.dataset.version;
  for (;;) {
    try {
      const response = await fetch(`/newer-than/${version}`);
      if ((await response.text()) !== version) return location.reload();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    }
  }
})();
