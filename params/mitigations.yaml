# The four stages of mitigation on one model, ranked. Its 14 checkpoints take 5 GB in outputs/checkpoints.
notebook: notebooks/82_mitigations.ipynb
