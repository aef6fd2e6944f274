"""Every learner, in the order in which they are offered."""

from workbench.learners.base import Learner
from workbench.learners.c45 import C45
from workbench.learners.cart import CART
from workbench.learners.id3 import ID3

LEARNERS: tuple[type[Learner], ...] = (ID3, C45, CART)
