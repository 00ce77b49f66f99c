from bioid_core.linker.panel_texts import MentionPosition as MentionPosition
