"""Projects, and the articles in them."""

from bioid_app.access.users import User
from bioid_app.articles.images import delete_unused
from bioid_core.support.errors import InputError
from db.queries.decisions import overview
from db.queries.decisions.overview import ArticleProgress
from db.queries.papers import articles
from db.queries.team import assignments, projects
from db.queries.team.projects import DEFAULT_PROJECT, Project
from db.schema.team import EXAMPLES_PROJECT
from db.store import Store

__all__ = ["EXAMPLES_PROJECT", "ArticleProgress", "Project"]


def open_projects(store: Store, user: User) -> list[Project]:
    """Those that are not archived, the one the user last worked in first. There is always one."""
    with store.reading() as db:
        known, last = projects.projects(db), overview.last_project(db, user.id)
    if all(project.archived or project.is_for_practice for project in known):
        has_own = not all(project.is_for_practice for project in known)
        name = f"Project {known[-1].id + 1}" if has_own else DEFAULT_PROJECT
        with store.writing() as db:
            known.append(projects.ensure_project(db, name))
    return sorted((each for each in known if not each.archived), key=lambda p: p.id != last)


def all_projects(store: Store) -> list[Project]:
    with store.reading() as db:
        return projects.projects(db)


def project_named(store: Store, name: str | None) -> Project:
    with store.reading() as db:
        return projects.find_project(db, name)


def create_project(store: Store, user: User, name: str) -> Project:
    """Any curator may, as importing into a new name makes one too."""
    user.require_access()
    with store.writing() as db:
        return projects.add_project(db, name)


def rename_project(store: Store, user: User, project_id: int, name: str) -> Project:
    user.require_admin("rename a project")
    with store.writing() as db:
        return projects.rename_project(db, project_id, name)


def archive_project(store: Store, user: User, project_id: int, *, archived: bool = True) -> Project:
    """An archived project leaves the menus and takes no new captions. Its decisions stay."""
    user.require_admin("archive a project")
    with store.writing() as db:
        return projects.update_project(db, project_id, archived=archived)


def set_blind_share(store: Store, user: User, project_id: int, share: float) -> Project:
    """For the articles that are there, and for those to come."""
    user.require_admin("set the share of blind articles")
    if not 0 <= share <= 1:
        raise InputError(f"The blind share must lie between 0 and 1, and {share} does not.")
    with store.writing() as db:
        assignments.redraw_blind(db, project_id, share)
        return projects.update_project(db, project_id, blind_share=share)


def article_keys(store: Store, project_id: int) -> dict[int, str]:
    with store.reading() as db:
        return articles.article_keys(db, project_id)


def article_progress(store: Store, user: User, project_id: int) -> list[ArticleProgress]:
    with store.reading() as db:
        return overview.article_progress(db, project_id, user.id)


def delete_articles(store: Store, user: User, article_ids: list[int]) -> None:
    """For good, with every curator's decisions on them. Backups keep what they hold."""
    user.require_admin("delete articles")
    with store.writing() as db:
        shown = {name for each in article_ids for name in articles.delete_article(db, each)}
    delete_unused(store, shown)
    store.scrub()
