from .demonstrating import demonstrations as demonstrations
from .generators import fresh_cases as fresh_cases
from .generators import generator as generator
from .generators import prompted as prompted
from .generators import train_generator as train_generator
from .reinforcing import reinforce as reinforce
from .rewards import gap_reward as gap_reward
from .searching import search as search
