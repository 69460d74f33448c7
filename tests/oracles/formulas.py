"""The value of a formula on small partitions, by plain definitions and to fifty digits.

A partition is a set of sets of items. A formula is anything with an `op` and `args`.
"""

import operator
from decimal import ROUND_FLOOR, Context, Decimal, localcontext
from functools import cache, reduce
from heapq import heappop, heappush
from itertools import combinations, count
from math import comb, prod

import mpmath

DIGITS, TINY = Context(prec=60), Decimal("1e-40")
COMPARISONS = {op: getattr(operator, op) for op in ("lt", "le", "eq", "ne", "ge", "gt")}


class NoValue(ArithmeticError):
    """An operation is undefined here, or too slow."""


def partition(labels):
    return frozenset(frozenset(i for i, y in enumerate(labels) if y == x) for x in set(labels))


@cache
def meet(s, t):
    return frozenset(a & b for a in s for b in t if a & b)


@cache
def join(s, t):
    blocks = set(s)
    for b in t:
        touched = {a for a in blocks if a & b}
        blocks = blocks - touched | {frozenset().union(*touched)}
    return frozenset(blocks)


def merges(s):
    return [s - {a, b} | {a | b} for a, b in combinations(s, 2)]


@cache
def all_partitions(n):
    found = [partition(range(n))]
    for s in found:
        found += [t for t in merges(s) if t not in found]
    return found


@cache
def log(x):
    if x <= 0:
        raise NoValue
    return Decimal(x).ln()


@cache
def arccos(x):
    with mpmath.workdps(60):
        is_end = abs(abs(x) - 1) < TINY
        if abs(x) > 1 and not is_end:
            raise NoValue
        return Decimal(str(mpmath.acos(round(x) if is_end else mpmath.mpf(str(x)))))


@cache
def power(x, y):
    if y == y.to_integral():
        return x**y if y else Decimal(1)
    return x.sqrt() if y == Decimal("0.5") else x**y


def total(values):
    values = [Decimal(x) for x in values]
    result = sum(values, Decimal(0))
    return result if abs(result) > TINY * max(map(abs, values), default=0) else Decimal(0)


def sizes(s):
    return sorted(map(len, s), reverse=True)


class World:
    """n items, a value for each variable, and a formula for each defined name."""

    def __init__(self, n, choose, measures, meanings, bound=None):
        self.n, self.choose, self.measures, self.meanings = n, choose, measures, meanings
        self.bound, self.values = bound or {}, {}

    def where(self, **bound):
        return World(self.n, self.choose, self.measures, self.meanings, self.bound | bound)

    def value(self, term):
        with localcontext(DIGITS):
            return self(term)

    def __call__(self, term):
        if term not in self.values:
            meaning = self.meanings.get(term)
            if meaning is None:
                value = self.plainly(term.op, *term.args)
            elif hasattr(meaning, "op"):
                value = self(meaning)
            else:  # A sum of multiples of products.
                products = (
                    Decimal(c.numerator) / c.denominator * prod(map(self, m)) for c, m in meaning
                )
                value = total(products)
            self.values[term] = Decimal(value) if type(value) is int else value
        return self.values[term]

    def plainly(self, op, *args):
        if op in COMPARISONS:
            return COMPARISONS[op](total([self(args[0]), -self(args[1])]), 0)
        if op in ("var", "count", "real", "kind"):
            return (
                self.bound[args[0]]
                if args[0] in self.bound
                else self.choose(op.replace("real", "count"), args[0])
            )
        if op in self.bound and not args:
            return self.bound[op]
        if hasattr(self, f"lazy_{op}"):
            return getattr(self, f"lazy_{op}")(*args)
        return getattr(self, f"of_{op}")(*map(self, args))

    def of_n(self):
        return self.n

    def of_true(self):
        return True

    def of_false(self):
        return False

    def of_top(self):
        return partition([0] * self.n)

    def of_bottom(self):
        return partition(range(self.n))

    def of_meet(self, *partitions):
        return reduce(meet, partitions)

    def of_join(self, *partitions):
        return reduce(join, partitions)

    def of_add(self, *values):
        return total(values)

    def of_root(self, x, k):
        return -power(-x, 1 / k) if x < 0 and k % 2 else power(x, 1 / k)

    def of_floor(self, x):
        return (x + TINY).to_integral(ROUND_FLOOR)

    def of_pi(self):
        return arccos(Decimal(-1))

    of_mul, of_div, of_not = map(staticmethod, (operator.mul, operator.truediv, operator.not_))
    of_min, of_max, of_pow, of_log, of_acos = map(staticmethod, (min, max, power, log, arccos))
    of_exp, of_same, of_blocks = map(staticmethod, (Decimal.exp, operator.eq, len))

    def of_whole(self, x):
        return not total([x, -self.of_floor(x)])

    def of_refines(self, s, t):
        return all(any(a <= b for b in t) for a in s)

    def of_same_shape(self, s, t):
        return sizes(s) == sizes(t)

    def of_mismatch(self, s, t):
        return int(sizes(s) != sizes(t))

    def of_pairs(self, s):
        return self.of_tuples(2, s)

    def of_tuples(self, k, s):
        return sum(comb(len(a), int(k)) for a in s)

    def of_entropy(self, s):
        return self.information(s, s, self.of_top())

    def of_largest(self, s):
        return sizes(s)[0]

    def of_smallest(self, s):
        return sizes(s)[-1]

    def of_overlap(self, s, t):
        return sum(map(min, sizes(s), sizes(t)))

    def of_block(self, s):
        return next(len(a) for a in s if self.bound["item"] in a)

    def of_weight(self, f, s):
        return f(s)

    def lazy_const(self, x):
        return Decimal(x.numerator) / x.denominator

    def lazy_and(self, *conditions):
        return all(map(self, conditions))

    def lazy_or(self, *conditions):
        return any(map(self, conditions))

    def lazy_if(self, test, then, otherwise):
        return self(then if self(test) else otherwise)

    def lazy_marked(self, u):
        return int(self.bound["item"] in self.bound[f"marked {u.args[0]}"])

    def cell(self, a, b):
        item = min(a & b, default=None)
        return self.where(size=len(a & b), row=len(a), column=len(b), item=item)

    def members(self, op, *partitions):
        """A world for each term of a sum."""
        if op == "over_items":
            return [self.where(item=item) for item in range(self.n)]
        if op == "over_blocks":
            return [self.cell(a, a) for a in self(*partitions)]
        s, t = map(self, partitions)
        return [self.cell(a, b) for a in s for b in t if bool(a & b) == (op == "over_cells")]

    def lazy_over_items(self, x):
        return total(each(x) for each in self.members("over_items"))

    def lazy_over_blocks(self, s, x):
        return total(each(x) for each in self.members("over_blocks", s))

    def lazy_over_cells(self, s, t, x):
        return total(each(x) for each in self.members("over_cells", s, t))

    def lazy_over_empty(self, s, t, x):
        return total(each(x) for each in self.members("over_empty", s, t))

    def best(self, op, s, t, x):
        """The greatest sum over a choice of cells, and the items of those cells."""
        choices = [(Decimal(0), frozenset(), frozenset())]
        for a in self(s):
            cells = [(self.cell(a, b)(x), b) for b in self(t) if a & b]
            is_matching = op == "best_matching"
            choices = choices * is_matching + [
                (value + more, used | {b}, items | a & b)
                for value, used, items in choices
                for more, b in cells
                if not (is_matching and b in used)
            ]
        return max(choices, key=lambda choice: choice[0])[::2]

    def lazy_best_cells(self, *args):
        return self.best("best_cells", *args)[0]

    def lazy_best_matching(self, *args):
        return self.best("best_matching", *args)[0]

    def witnessed(self, u, maximum):
        """The world with a member, a relabelling, or the marked block that attains a maximum."""
        if maximum.op.startswith("member_"):
            members = self.choose("list", "")
            return self.where(**{u.args[0]: members[-(maximum.op == "member_j")]})
        if maximum.op == "mean":
            turned = (frozenset((i + 1) % self.n for i in a) for a in self(maximum.args[1]))
            return self.where(**{u.args[0]: frozenset(turned)})
        with localcontext(DIGITS):
            items = self.best(maximum.op, *maximum.args)[1]
        cells = self.of_meet(*map(self, maximum.args[:2]))
        blocks = frozenset(a for a in cells if not a <= items) | {items} - {frozenset()}
        return self.where(**{u.args[0]: blocks, f"marked {u.args[0]}": items})

    def of_member_count(self):
        return len(self.choose("list", ""))

    def of_first_member(self):
        return self.choose("list", "")[0]

    def of_all_meet(self):
        return self.of_meet(*self.choose("list", ""))

    def of_all_join(self):
        return self.of_join(*self.choose("list", ""))

    def lazy_over_members(self, i, x):
        return total(self.where(**{i.op: s})(x) for s in self.choose("list", ""))

    def lazy_least(self, i, x):
        return min(self.where(**{i.op: s})(x) for s in self.choose("list", ""))

    def lazy_over_pairs(self, i, j, x):
        pairs = combinations(self.choose("list", ""), 2)
        return total(self.where(**{i.op: s, j.op: t})(x) for s, t in pairs)

    def lazy_mean(self, s, t, x):
        if self.n > 4:
            raise NoValue
        alike = [y for y in all_partitions(self.n) if sizes(y) == sizes(self(t))]
        return total(self.where(fixed=self(s), shuffled=y)(x) for y in alike) / len(alike)

    def lazy_distance(self, f, s, t):
        if self.n > 4:
            raise NoValue
        every = all_partitions(self.n)
        weights = {x: self.where(weighed=x)(f) for x in every}
        queue, found, order = [(Decimal(0), 0, self(s))], {}, count(1)
        while self(t) not in found:
            length, _, x = heappop(queue)
            if x not in found:
                found[x] = length
                for y in merges(x) + [y for y in every if len(y) == len(x) + 1 and meet(x, y) == y]:
                    heappush(queue, (length + abs(weights[x] - weights[y]), next(order), y))
        return found[self(t)]

    def information(self, s, t, u):
        """I(s; t | u): the mean over the items of log P(s, t | u) / (P(s | u)·P(t | u))."""
        blocks = [[next(a for a in x if i in a) for x in (s, t, u)] for i in range(self.n)]
        above = (log(len(a & b & c) * len(c)) for a, b, c in blocks)
        below = (-log(len(a & c) * len(b & c)) for a, b, c in blocks)
        return total([*above, *below]) / self.n

    def lazy_apply(self, name, *args):
        partitions = [*map(self, args)]
        if name == "an information":
            return self.information(*partitions)
        if name.startswith("a pattern of "):
            k = int(name.split()[-1])
            sets = [{*x} for x in combinations(range(self.n), k)]
            sets = [x | {self.bound["item"]} for x in sets] if k == 1 else sets
            joined = ([any(x <= a for a in s) for s in partitions] for x in sets)
            return sum(first and not any(others) for first, *others in joined)
        parameters, body = self.measures[name]
        return self.where(**{x.args[0]: s for x, s in zip(parameters, partitions, strict=True)})(
            body
        )
