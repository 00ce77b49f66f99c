"""What a curator's desk proposes in an article, for exports."""

from dataclasses import replace

from bioid_app.articles.resources import current_pipeline
from bioid_core.text.captions import Annotation
from bioid_core.text.gold import is_suggestion
from db.records import Place
from db.store import Store


def desk_suggestions(store: Store, article_id: int, layer: int) -> dict[Place, Annotation]:
    """Unlike the stored ones, these follow the organisms and genes that the curator chose."""
    # Imported late, as most exports need no models.
    from bioid_app.review.desk import Desk
    from bioid_app.review.gene_list import shown_article

    desk = Desk(store, current_pipeline(), article_id, layer)
    found = {}
    article = shown_article(desk)
    marked = [each.annotations for each in article.captions]
    marked += (each.annotations for each in article.passages)
    for at, annotations in zip((*desk.article.captions, *desk.passages), marked, strict=True):
        for each in filter(is_suggestion, annotations):
            place = Place(at, each.start, each.end)
            model = "imported file" if desk.given.get(place) else desk.pipeline.version
            found[place] = replace(each, details={**each.details, "model": model})
    return found
