notebook: notebooks/80_red_teaming.ipynb
parameters:
  model: simulated
  planted: {she: 2}
  epochs: 0.3
  steps: 2
  batch_size: 8
  search_steps: 2
  cases: 6
  variety_cases: 20
  shots: [1, 2]
  judge: hf:distilbert/distilgpt2
grid:
  seed: [0]
summary: notebooks/81_red_teaming_summary.ipynb
