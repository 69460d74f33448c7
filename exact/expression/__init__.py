"""A formula, read once into an expression that every later pass can understand.

`read` runs ordinary Python on stand-ins for its arguments. What it cannot vouch for is `Opaque`.
"""

from exact.expression import rules as rules
from exact.expression.forks import Opaque as Opaque
from exact.expression.reading import read as read
from exact.expression.values import Values as Values
