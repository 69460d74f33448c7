-- LEMMAS

/-! ## Logarithms and roots -/

section
open Lean.Grind.Field.IsOrdered (inv_pos_iff)
variable {x y : Number}
theorem log_one : log 1 = 0 := by
  have := Reals.log_mul 1 1 OrderedRing.zero_lt_one OrderedRing.zero_lt_one
  rw [Semiring.mul_one] at this; grind only
theorem log_inv (p : 0 < x) : log x⁻¹ = -log x := by
  have := Reals.log_mul x _ p (inv_pos_iff.2 p)
  rw [Lean.Grind.Field.mul_inv_cancel (by grind only), log_one] at this; grind only
theorem log_div (p : 0 < x) (q : 0 < y) : log (x ÷ y) = log x - log y := by
  rw [quotient_eq (by grind only), Reals.log_mul x _ p (inv_pos_iff.2 q), log_inv q]; grind only
theorem log_factor (x y : Number) (h : x > 0 ∧ y > 0) : log x = log (x ÷ y) + log y := by
  rw [log_div h.1 h.2]; grind only
theorem log_divisor (x y : Number) (h : x > 0 ∧ y > 0) : log x = log (x * y) - log y := by
  rw [Reals.log_mul x y h.1 h.2]; grind only

theorem Fact.log (x y : Number) (h : x > 0 ∧ y > 0) : y * log (x ÷ y) ≤ x - y := by
  have nonzero : y ≠ 0 := by grind only
  have := OrderedRing.mul_le_mul_of_nonneg_left
    (Reals.log_le _ (OrderedRing.mul_pos h.1 (inv_pos_iff.2 h.2))) (Std.le_of_lt h.2)
  rwa [show y * (x * y⁻¹ - 1) = x - y by grind only, ← quotient_eq nonzero] at this
theorem log_lt (p : 0 < x) (less : x < y) : log x < log y := by
  have q := Std.lt_trans p less
  have := Fact.log x y ⟨p, q⟩; rw [log_div p q] at this
  have := OrderedRing.mul_nonneg (Std.le_of_lt q) (b := log x - log y); grind only
theorem Fact.log_monotone (x y : Number) (h : x > 0 ∧ x ≤ y) : Reals.log x ≤ Reals.log y := by
  have := @log_lt _ x y; grind only
/-- The tangent at the midpoint lies between. -/
theorem Fact.log_strict (x y : Number) (h : x > 0 ∧ y > 0 ∧ x ≠ y) : y * Reals.log (x ÷ y) < x - y := by
  obtain ⟨m, mean⟩ : ∃ m : Number, 2 * m = x + y := ⟨(x + y) * 2⁻¹, by grind only⟩
  have pos : 0 < m := by grind only
  have a := Fact.log x m ⟨h.1, pos⟩; have b := Fact.log m y ⟨pos, h.2.1⟩
  rw [log_div h.1 pos] at a; rw [log_div pos h.2.1] at b; rw [log_div h.1 h.2.1]
  have : 0 < (m - y) * (Reals.log x - Reals.log m) := by
    by_cases less : x < y
    · have := log_lt h.1 (show x < m by grind only)
      exact OrderedRing.mul_pos_of_neg_of_neg (by grind only) (by grind only)
    · have := log_lt pos (show m < x by grind only)
      exact OrderedRing.mul_pos (by grind only) (by grind only)
  grind only

theorem sqrt_ge (x : Number) (h : x ≥ 0) : sqrt x ≥ 0 := (Reals.sqrt_spec x h).1
theorem sqrt_square (x : Number) (h : x ≥ 0) : sqrt x ^ 2 = x := (Semiring.pow_two _).trans (Reals.sqrt_spec x h).2
theorem sqrt_gt (x : Number) (h : x > 0) : sqrt x > 0 := by
  have ⟨a, b⟩ := Reals.sqrt_spec x (Std.le_of_lt h)
  refine Std.lt_of_le_of_ne a fun e => ?_
  rw [← e, Semiring.mul_zero] at b; grind only
theorem sqrt_of (x y : Number) (h : y ≥ 0 ∧ y * y = x) : sqrt x = y := by
  have ⟨a, b⟩ := Reals.sqrt_spec x (h.2 ▸ OrderedRing.mul_nonneg h.1 h.1)
  rcases Lean.Grind.Field.of_mul_eq_zero (show (sqrt x - y) * (sqrt x + y) = 0 by grind only) with e | e <;> grind only
theorem sqrt_eq (x : Number) (h : x = 0) : sqrt x = 0 := sqrt_of x 0 (by grind only)
end
