"""rocreport preview"""

import contextlib
import threading
import time
import webbrowser
from argparse import Namespace

from rocreport.cli.terminal import print_warnings
from rocreport.common.diagnostics import Diagnostic, OutputError
from rocreport.server.live_page import LivePage
from rocreport.server.preview_server import PreviewServer

POLL_INTERVAL_SECONDS = 0.05


def run_command(options: Namespace) -> None:
    page = LivePage(options.config)
    page.refresh()
    with _create_server(options.port, page) as server, contextlib.suppress(KeyboardInterrupt):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"Previewing {options.config} at {server.url} (Ctrl+C stops it)", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        printed_warnings: tuple[Diagnostic, ...] = ()
        while True:
            print_warnings(warning for warning in page.warnings if warning not in printed_warnings)
            printed_warnings = page.warnings
            time.sleep(POLL_INTERVAL_SECONDS)
            page.refresh()


def _create_server(port: int, page: LivePage) -> PreviewServer:
    try:
        return PreviewServer(port, page)
    except (OSError, OverflowError) as error:
        raise OutputError(
            Diagnostic(
                code="port-unavailable",
                message=f"--port {port} cannot be used ({error}).",
                hint="Omit --port to use any free port.",
            )
        ) from None
