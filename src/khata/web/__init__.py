"""The web app: one pure function, `app.respond(request)`, and three ways of calling it.

    server.py    over HTTP, for `khata serve`, which runs it in `workers`
    site.py      ahead of time, for `khata export site`
    browser.py   in the learner's own browser, where that static site runs Python

`routing` says how to add a page. The scripts in `static/` only move requests and HTML, and keep the learner's storage.
"""
