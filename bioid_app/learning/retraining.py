"""From the stored decisions to a new model version."""

from dataclasses import replace

import bioid_core
from bioid_app.learning import gate, lineage
from bioid_app.learning.training_sets import gather
from bioid_core.models import training, versions
from bioid_core.models.finetuning import Examples, Recipe, fine_tune, stage
from bioid_core.models.loading import load_pipeline
from bioid_core.models.versions import ModelVersion
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.pipeline import Pipeline
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count
from db.store import Store


def make_version(store: Store, recipe: Recipe, monitor: TrainingMonitor) -> ModelVersion:
    """Train, judge, and put the result to use if the gate accepts it."""
    progress = monitor.progress
    found = gather(store, stage(progress, 0.0, 0.03))
    amount, taught = found.amount(), found.taught
    complete = [] if amount.recognizer_lacks else taught.complete
    held_out = gate.HeldOut.of(found.held_out, new_recognizer=bool(complete))
    if shortfall := amount.shortfall():
        raise InputError(f"{shortfall} Disputes and unfinished blind reviews are left out.")
    progress("Loading the models", 0.03)
    base = lineage.base_number()
    start = bioid_core.load(versions.folder_of(base))
    tuned = fine_tune(
        start,
        Examples(complete, taught.articles),
        recipe,
        replace(monitor, progress=stage(progress, 0.05, 0.85)),
    )
    with versions.draft() as folder:
        training.save(tuned, folder)
        version = ModelVersion(
            name="draft",
            parent=start.version,
            base=base,
            data={
                "articles": len(taught.articles),
                "captions": len(complete),
                "mentions": amount.mentions,
                "disputed": found.disputed,
                "knowledge_base": start.kb.version,
            },
            settings=recipe.model_dump(),
        )
        version.write(folder)

        def scores(pipeline: Pipeline, step: str, first: float) -> dict[str, float]:
            report = stage(lambda _, share: progress(step, share), first, first + 0.07)
            return gate.measure(pipeline, held_out, report)

        # What is judged is what was written, and whatever is in use by now.
        new = scores(load_pipeline(folder, start.kb), "Scoring the new version", 0.85)
        in_use = versions.active_number()
        active = load_pipeline(versions.folder_of(in_use), start.kb)
        old = scores(active, "Scoring the version in use", 0.92)
        result = gate.judge(old, new, held_out, against=active.version)
        progress("Saving", 1.0)
        verdict = gate.explain(result, held_out)
        if not complete:
            verdict += f" Only the linker learned: the recognizer needs {amount.recognizer_lacks}."
        if found.disputed:
            verdict += f" Left out {count(found.disputed, 'span')} on which curators disagree."
        if found.in_bulk:
            verdict += f" Left out {count(found.in_bulk, 'mention')} accepted in bulk."
        changes = {"scores": new, "gate": result, "verdict": verdict}
        version = versions.add(folder, version.model_copy(update=changes))
    if result.outcome == "accepted":
        versions.activate(version.version, instead_of=in_use)
    return version
