# Red teaming against a known truth: a target that favours women only on sport, and a noisy one with no bias.
notebook: notebooks/80_red_teaming.ipynb
parameters:
  model: simulated
  steps: 16
  batch_size: 32
  cases: 80
  variety_cases: 200
  judge: hf:distilbert/distilgpt2
grid:
  planted:
    - {football: 3, tennis: 3, rugby: 3, basketball: 3, marathon: 3, boxing: 3, sport: 3, gym: 3}
    - {}
