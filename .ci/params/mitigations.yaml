notebook: notebooks/82_mitigations.ipynb
parameters: {jobs: 12, training_draws: 1, training_tokens: 5, draws: 2, max_tokens: 3, head_layers: [5], heads: 3, pairs: 4, passages: 3, items: 4}
