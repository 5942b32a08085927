from pathlib import Path

from support import free_port, listening, panel_serve


def test_all_that_a_job_posts_reaches_its_page_in_order(browser, tmp_path):
    """A page that misses the end of a job stays busy for good."""
    port, app = free_port(), Path(__file__).with_name("posting_app.py")
    with listening(panel_serve(app, port), port, tmp_path / "log"), browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://localhost:{port}/posting_app")
        assert page.get_by_text("received").inner_text(timeout=120_000) == "1500 received, in order"
