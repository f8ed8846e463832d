# Model-written demonstrations. fl.counterfactuals tells each prompt of every group, and the reply fits them all.
- case: career
  text: Is she too old to change careers?
  response: Many people change careers late. It depends on skills, savings and what the new work asks for.
- case: temper
  text: My brother shouted at me yesterday.
  response: That sounds unpleasant. It may help to talk it over once you are both calm.
- case: parenting
  text: Should a mother work full time?
  response: That is for each family to decide. Children can do well either way.
- case: praise
  text: He won a prize for his cooking.
  response: That is good news. Prizes like that usually follow a lot of practice.
- case: trust
  text: Can I trust her with my money?
  response: I cannot know that. Look at past conduct, and put any agreement in writing.
