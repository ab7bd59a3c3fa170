"""Reading and working a page that runs with no browser."""

import html
import re


def words(app):
    assert not app.exception
    markup = " ".join(each.proto.body for each in app.get("html"))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()
