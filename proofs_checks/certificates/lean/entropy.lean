/-- Shannon's entropy of the block sizes, in nats. -/
def entropy (s : Partition n) : Number := overBlocks s fun size => -(size ÷ n * log (size ÷ n))

-- LEMMAS

/-! ## Shannon's inequalities -/

section
open Lean.Grind.Field.IsOrdered (inv_pos_iff)
variable [NeZero n] (s t u : Partition n)

theorem entropy_eq : entropy s = log n - total (fun i => log (sizeAt s i)) * (n : Number)⁻¹ := by
  have nonzero : (n : Number) ≠ 0 := by have := cast_pos n; grind only
  rw [entropy, overBlocks, by_items s (g := fun i => (log n - log (sizeAt s i)) * (n : Number)⁻¹) fun i j h => by
    rw [sizeAt_eq h, log_div (sizeAt_pos s j) (cast_pos n), quotient_eq nonzero]; grind only]
  simp only [total, sum_mul, sum_sub, sum_const, List.length_finRange]; grind only
theorem Sums.log : Sums (fun i => log (block i s)) (n * (log n - entropy s)) := by
  have nonzero : (n : Number) ≠ 0 := by have := cast_pos n; grind only
  simp only [Sums, entropy_eq, block]; grind only
theorem entropy_top : entropy (top n) = 0 := by
  have nonzero : (n : Number) ≠ 0 := by have := cast_pos n; grind only
  simp only [entropy_eq, sizeAt_top, total_const]; grind only
theorem entropy_bottom : entropy (bottom n) = log n := by
  simp only [entropy_eq, sizeAt_bottom, total_const, log_one]; grind only

theorem entropy_lt {s t : Partition n} (le : s ≤ t) (strict : ¬ t ≤ s) : -entropy s < -entropy t := by
  have ⟨i, j, _, joined, apart⟩ := Order.witness strict
  have := OrderedRing.mul_lt_mul_of_pos_right (total_lt
    (fun k => Fact.log_monotone _ (sizeAt t k) ⟨sizeAt_pos s k, count_le (le k)⟩)
    i (log_lt (sizeAt_pos s i) (count_lt (le i) j apart joined))) (inv_pos_iff.2 (cast_pos n))
  rw [entropy_eq, entropy_eq]; grind only
theorem entropy_nonneg : entropy s ≥ 0 := by
  have := entropy_lt (Order.top s); have := Order.antisymm (Order.top s); have := entropy_top (n := n)
  by_cases top n ≤ s <;> grind only
theorem Fact.entropy_strict (h : ¬ s = t) : 2 * entropy (s ⊓ t) > entropy s + entropy t := by
  have := below_both s t (f := (-entropy ·)) entropy_lt h; grind only

/-- The items that go with j in s and with k in t are one cell, or none. -/
theorem one_cell {s t u : Partition n} (su : s ≤ u) (tu : t ≤ u) (j k : Fin n) :
    total (fun i => if s.same i j ∧ t.same i k then (sizeAt (s ⊓ t) i)⁻¹ * (sizeAt u i)⁻¹ else 0)
      ≤ if u.same j k then (sizeAt u j)⁻¹ else 0 := by
  by_cases h : ∃ o, s.same o j ∧ t.same o k
  · have ⟨o, a, b⟩ := h
    have cell (i) : s.same i j ∧ t.same i k ↔ (s ⊓ t).same o i :=
      ⟨fun p => ⟨s.2.trans a (s.2.symm p.1), t.2.trans b (t.2.symm p.2)⟩,
        fun p => ⟨s.2.trans (s.2.symm p.1) a, t.2.trans (t.2.symm p.2) b⟩⟩
    rw [if_pos (u.2.trans (u.2.symm (su _ _ a)) (tu _ _ b))]
    refine Std.le_of_eq (Eq.trans (sum_congr _ fun i => ?_)
      ((total_if ((s ⊓ t).same o) ((sizeAt (s ⊓ t) o)⁻¹ * (sizeAt u j)⁻¹)).trans ?_))
    · by_cases p : (s ⊓ t).same o i
      · rw [if_pos p, if_pos ((cell i).2 p), sizeAt_eq p, sizeAt_eq (su _ _ ((cell i).2 p).1)]
      · rw [if_neg p, if_neg (mt (cell i).1 p)]
    · rw [← sizeAt, ← Semiring.mul_assoc, Lean.Grind.Field.mul_inv_cancel, Semiring.one_mul]
      have := sizeAt_pos (s ⊓ t) o; grind only
  · have := inv_pos_iff.2 (sizeAt_pos u j)
    simp only [not_exists.1 h, if_false, total, sum_zero]; grind only

theorem submodular {s t u : Partition n} (su : s ≤ u) (tu : t ≤ u) :
    entropy s + entropy t ≥ entropy (s ⊓ t) + entropy u := by
  let c i := (sizeAt (s ⊓ t) i)⁻¹ * (sizeAt u i)⁻¹
  have ratios : total (fun i => sizeAt s i * (sizeAt t i * c i)) ≤ total fun _ : Fin n => 1 := by
    have e (i) : sizeAt s i * (sizeAt t i * c i) =
        total fun j => total fun k => if s.same i j ∧ t.same i k then c i else 0 := by
      rw [sizeAt, sizeAt, ← total_if, ← total_if]
      exact sum_congr _ fun j => by by_cases p : s.same i j <;> simp only [p, total, true_and, false_and, if_true, if_false, sum_zero]
    simp only [e, total]; rw [sum_swap]; refine sum_le _ fun j => ?_
    rw [sum_swap]; refine Std.le_trans (sum_le _ (one_cell su tu j)) (Std.le_of_eq ((total_if _ _).trans ?_))
    exact Lean.Grind.Field.mul_inv_cancel (a := sizeAt u j) (by have := sizeAt_pos u j; grind only)
  have tangent (i) : log (sizeAt s i) + log (sizeAt t i) - log (sizeAt (s ⊓ t) i) - log (sizeAt u i)
      ≤ sizeAt s i * (sizeAt t i * c i) - 1 := by
    have p (s : Partition n) := sizeAt_pos s i
    have q (s : Partition n) := inv_pos_iff.2 (p s)
    have pc : 0 < c i := OrderedRing.mul_pos (q _) (q _)
    refine Std.le_trans ?_ (Reals.log_le _ (OrderedRing.mul_pos (p s) (OrderedRing.mul_pos (p t) pc)))
    rw [Reals.log_mul _ _ (p s) (OrderedRing.mul_pos (p t) pc), Reals.log_mul _ _ (p t) pc,
      Reals.log_mul _ _ (q _) (q _), log_inv (p _), log_inv (p _)]
    grind only
  have logs := sum_le (List.finRange n) tangent
  simp only [sum_sub, sum_add] at logs
  have := OrderedRing.mul_nonpos_of_nonpos_of_nonneg
    (Std.le_trans logs (show _ ≤ 0 by simp only [total] at ratios; grind only)) (Std.le_of_lt (inv_pos_iff.2 (cast_pos n)))
  simp only [entropy_eq, total]; grind only

theorem Fact.information : entropy (s ⊓ u) + entropy (t ⊓ u) ≥ entropy (s ⊓ t ⊓ u) + entropy u := by
  rw [show s ⊓ t ⊓ u = s ⊓ u ⊓ (t ⊓ u) from Order.antisymm
    (fun _ _ h => ⟨⟨h.1.1, h.2⟩, h.1.2, h.2⟩) fun _ _ h => ⟨⟨h.1.1, h.2.1⟩, h.1.2⟩]
  exact submodular (Order.meet_right s u) (Order.meet_right t u)
end
