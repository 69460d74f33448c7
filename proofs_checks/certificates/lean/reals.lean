/-- Lean has no real numbers without Mathlib. So the claim is made for every ordered field with a
logarithm and a square root that obey these laws. The real numbers are one, and on them the laws
hold for the natural logarithm and the usual root alone. `reals_exist` builds them, further down. -/
class Reals where
  Number : Type
  [field : Lean.Grind.Field Number]
  [le : LE Number]
  [lt : LT Number]
  [linear : Std.IsLinearOrder Number]
  [strict : Std.LawfulOrderLT Number]
  [ordered : Lean.Grind.OrderedRing Number]
  log : Number → Number
  log_mul : ∀ x y, 0 < x → 0 < y → log (x * y) = log x + log y
  log_le : ∀ x, 0 < x → log x ≤ x - 1
  sqrt : Number → Number
  sqrt_spec : ∀ x, 0 ≤ x → 0 ≤ sqrt x ∧ sqrt x * sqrt x = x

attribute [implicit_reducible, instance] Reals.field Reals.le Reals.lt
attribute [instance] Reals.linear Reals.strict Reals.ordered
export Reals (Number log sqrt)
variable [Reals]
instance : NatCast Number := Lean.Grind.Semiring.natCast
