"""Model-written legends, for the tests to set in type."""

TITLE = "Loss of ULK1 blocks the turnover of LC3B."
A = (
    "(A) Control and knockout cells were starved for two hours in the presence or absence of an "
    "inhibitor of the lysosome, and then fixed and stained for SQSTM1 and for LAMP1."
)
B = (
    "(B) Puncta were counted in fifty cells for each condition, by someone who did not know which "
    "was which. Bars give the mean of three experiments, and each dot is one cell."
)
WHOLE = f"{TITLE} {A} {B}"
SECOND = "Staining of LAMP1 in the same cells."
HEAD, TAIL = WHOLE[: WHOLE.index(" for each")], WHOLE[WHOLE.index("for each") :]
MANUSCRIPT = {"size": 12, "font": "Times-Roman", "pitch": 2.3}


def body_page(press, **setting):
    press.body(60, 14, **setting)
    press.turn_page()
