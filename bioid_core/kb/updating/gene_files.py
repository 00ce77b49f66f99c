"""Which of NCBI's gene_info files hold an organism. That of all species has 1.4 GB."""

from collections.abc import Sequence

from bioid_core.kb.organisms import Organism

ALL_SPECIES = "gene_info.gz"

_FOLDERS = {
    "mammal": "Mammalia",
    "vertebrate": "Non-mammalian_vertebrates",
    "invertebrate": "Invertebrates",
    "plant": "Plants",
    "fungus": "Fungi",
    "protist": "Protozoa",
    "bacterium": "Archaea_Bacteria",
    "archaeon": "Archaea_Bacteria",
    "virus": "Viruses",
    "phage": "Viruses",
}
_OF_ONE_ORGANISM = {
    9606: "Homo_sapiens",
    10090: "Mus_musculus",
    10116: "Rattus_norvegicus",
    9913: "Bos_taurus",
    9615: "Canis_familiaris",
    9598: "Pan_troglodytes",
    9823: "Sus_scrofa",
    7955: "Danio_rerio",
    9031: "Gallus_gallus",
    8355: "Xenopus_laevis",
    8364: "Xenopus_tropicalis",
    7227: "Drosophila_melanogaster",
    6239: "Caenorhabditis_elegans",
    7165: "Anopheles_gambiae",
    3702: "Arabidopsis_thaliana",
    3055: "Chlamydomonas_reinhardtii",
    39947: "Oryza_sativa",
    4577: "Zea_mays",
    559292: "Saccharomyces_cerevisiae",
    500485: "Penicillium_rubens",
    36329: "Plasmodium_falciparum",
    511145: "Escherichia_coli_str._K-12_substr._MG1655",
    208964: "Pseudomonas_aeruginosa_PAO1",
}
_OF_A_CLADE = {4890: "Ascomycota", 6029: "Microsporidia", 11632: "Retroviridae"}
_OF_A_GROUP = {"bacterium": "Bacteria", "archaeon": "Archaea"}


def likely_files(organism: Organism, lineage: Sequence[Organism]) -> list[str]:
    """Small files that should hold it, the smallest first."""
    clades = (_OF_A_CLADE.get(each.tax_id) for each in lineage)
    return _paths(organism, _OF_ONE_ORGANISM.get(organism.tax_id), *clades)


def complete_files(organism: Organism) -> list[str]:
    """Files that hold it if NCBI has it at all, the smallest first."""
    whole_folder = f"All_{_FOLDERS.get(organism.group)}"
    return [*_paths(organism, _OF_A_GROUP.get(organism.group), whole_folder), ALL_SPECIES]


def _paths(organism: Organism, *names: str | None) -> list[str]:
    folder = _FOLDERS.get(organism.group)
    return [f"GENE_INFO/{folder}/{name}.gene_info.gz" for name in names if name and folder]
