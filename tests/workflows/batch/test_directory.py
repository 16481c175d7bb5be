from helpers import run_cli, write_study


def test_a_batch_deletes_stale_formats_and_reports_a_study_that_it_no_longer_lists(tmp_path):
    for name in ("kept", "changed", "unlisted"):
        write_study(tmp_path, name=name)
    run_cli("batch", ".", "--out", "out", "--format", "html", cwd=tmp_path)
    write_study(tmp_path, "score,dx\n3,ill\n4,ill\n1,well\n3,well\n", name="changed")
    process = run_cli("batch", "kept.yaml", "changed.yaml", "--out", "out", "--format", "json", cwd=tmp_path)
    assert process.returncode == 0
    (warning,) = process.stderr.splitlines()
    assert "unlisted: this study is from an earlier batch, so it was not updated and is not in the index." in warning
    assert {path.parent.name for path in tmp_path.glob("out/*/report.html")} == {"kept", "unlisted"}
