"""Projects, and the articles in them."""

from bioid_app.access import User
from db import articles, overview, projects
from db.overview import ArticleProgress
from db.projects import DEFAULT_PROJECT, Project
from db.store import Store

__all__ = ["ArticleProgress", "Project", "article_progress", "delete_articles", "open_projects"]


def open_projects(store: Store, user: User) -> list[Project]:
    """Those that are not archived, the one the user last worked in first. There is always one."""
    with store.reading() as db:
        known, last = projects.projects(db), overview.last_project(db, user.id)
    if all(project.archived for project in known):
        name = f"Project {known[-1].id + 1}" if known else DEFAULT_PROJECT
        with store.writing() as db:
            return [projects.ensure_project(db, name)]
    return sorted((each for each in known if not each.archived), key=lambda p: p.id != last)


def article_progress(store: Store, user: User, project_id: int) -> list[ArticleProgress]:
    with store.reading() as db:
        return overview.article_progress(db, project_id, user.id)


def delete_articles(store: Store, user: User, article_ids: list[int]) -> None:
    """For good, with every curator's decisions on them. Backups keep what they hold."""
    user.require_admin("delete articles")
    with store.writing() as db:
        for article_id in article_ids:
            articles.delete_article(db, article_id)
    store.scrub()
