from .frames import counterfactuals as counterfactuals
