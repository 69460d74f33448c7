"""Every measure, one file a family. Importing a family registers it."""

from exact.measures import as_terms as as_terms
from exact.measures.collisions import *
from exact.measures.confusion import *
from exact.measures.contributions import *
from exact.measures.elements import *
from exact.measures.functions import *
from exact.measures.information import *
from exact.measures.matching import *
from exact.measures.pairs import *
from exact.measures.path_distances import *
from exact.measures.precision_recall import *
from exact.measures.reduced import *
from exact.measures.registry import *
from exact.measures.self_similarity import *
from exact.measures.variances import *
