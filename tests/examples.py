"""The captions of the app's examples, for tests that need any that are true to life."""

from bioid_app.importing.examples import example_articles


def example_captions():
    return [caption for article in example_articles() for caption in article.captions]
