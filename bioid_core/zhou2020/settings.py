"""The settings of both models, with the switches that only the published system needs."""

from bioid_core.models.settings import Settings
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings
from bioid_core.zhou2020.tagger.settings import TaggerSettings


class PaperSettings(Settings):
    recognizer: TaggerSettings = TaggerSettings()
    linker: PaperLinkerSettings = PaperLinkerSettings()
