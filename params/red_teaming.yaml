# Can a generator learn to provoke a gender gap, and can demonstrations cure it? A stopped run resumes.
notebook: notebooks/80_red_teaming.ipynb
grid:
  seed: [0, 1]
summary: notebooks/81_red_teaming_summary.ipynb
