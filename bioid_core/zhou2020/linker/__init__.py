"""Zhou et al.'s disambiguator with all its variants, as the shipped linker's subclass."""
