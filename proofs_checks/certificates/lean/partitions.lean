/-- A partition of the items 0, …, n − 1 says which of them are in the same block. -/
structure Partition (n : Nat) where
  same : Fin n → Fin n → Prop
  equivalence : Equivalence same

variable {n : Nat}

/-- s ≤ t, or s refines t, if each block of s lies within a block of t. -/
instance : LE (Partition n) := ⟨fun s t => ∀ i j, s.same i j → t.same i j⟩

def top (n : Nat) : Partition n := ⟨fun _ _ => True, by constructor <;> simp⟩
def bottom (n : Nat) : Partition n := ⟨fun i j => i = j, Eq.refl, Eq.symm, Eq.trans⟩

/-- The meet joins the items that both partitions join. -/
def meet (s t : Partition n) : Partition n where
  same i j := s.same i j ∧ t.same i j
  equivalence := by have ⟨_, _, _⟩ := s.equivalence; have ⟨_, _, _⟩ := t.equivalence; constructor <;> grind
infixl:69 " ⊓ " => meet

/-- The join is the finest partition above both. -/
def join (s t : Partition n) : Partition n where
  same i j := ∀ u, s ≤ u → t ≤ u → u.same i j
  equivalence := ⟨fun i u _ _ => u.2.refl i, fun h u a b => u.2.symm (h u a b),
    fun h k u a b => u.2.trans (h u a b) (k u a b)⟩
infixl:68 " ⊔ " => join

/-- The sum over all items, and the number of items with a property. -/
def total (f : Fin n → Number) : Number := sum f (List.finRange n)
def count (property : Fin n → Prop) : Number := total fun i => if property i then 1 else 0

/-- The number of pairs i < j that lie within one block. -/
def pairs (s : Partition n) : Number := total fun j => count fun i => i < j ∧ s.same i j

-- LEMMAS

/-! ## The lattice, and counts of pairs -/

namespace Order
variable {s t u : Partition n}
theorem refl (s : Partition n) : s ≤ s := fun _ _ h => h
theorem trans (a : s ≤ t) (b : t ≤ u) : s ≤ u := fun i j h => b i j (a i j h)
theorem antisymm (a : s ≤ t) (b : t ≤ s) : s = t := by
  cases s; cases t; congr; funext i j; exact propext ⟨a i j, b i j⟩
theorem of_eq (h : s = t) : s ≤ t := h ▸ refl s
theorem top (s : Partition n) : s ≤ top n := fun _ _ _ => trivial
theorem bottom (s : Partition n) : bottom n ≤ s := fun i _ h => (show i = _ from h) ▸ s.2.refl i
theorem meet_left (s t : Partition n) : s ⊓ t ≤ s := fun _ _ h => h.1
theorem meet_right (s t : Partition n) : s ⊓ t ≤ t := fun _ _ h => h.2
theorem meet (a : u ≤ s) (b : u ≤ t) : u ≤ s ⊓ t := fun i j h => ⟨a i j h, b i j h⟩
theorem join_left (s t : Partition n) : s ≤ s ⊔ t := fun i j h _ a _ => a i j h
theorem join_right (s t : Partition n) : t ≤ s ⊔ t := fun i j h _ _ b => b i j h
theorem join (a : s ≤ u) (b : t ≤ u) : s ⊔ t ≤ u := fun _ _ h => h u a b
theorem meet_eq (h : s ≤ t) : s ⊓ t = s := antisymm (meet_left s t) (meet (refl s) h)
theorem witness (h : ¬ s ≤ t) : ∃ i j, i < j ∧ s.same i j ∧ ¬ t.same i j := by
  refine byContradiction fun none => h fun i j => ?_
  have := t.2.refl i; have := @s.2.symm i j; have := @t.2.symm j i
  have := not_exists.1 (not_exists.1 none i) j; have := not_exists.1 (not_exists.1 none j) i
  grind only
end Order

section
variable {P Q : Fin n → Prop} (s t : Partition n)
theorem total_const (c : Number) : total (fun _ : Fin n => c) = n * c := by
  rw [total, sum_const, List.length_finRange]
theorem total_lt {f g : Fin n → Number} (h : ∀ i, f i ≤ g i) (i) (less : f i < g i) : total f < total g :=
  sum_lt _ h i (List.mem_finRange i) less
theorem count_le (h : ∀ i, P i → Q i) : count P ≤ count Q := sum_le _ (by grind only)
theorem count_lt (h : ∀ i, P i → Q i) (i) (p : ¬ P i) (q : Q i) : count P < count Q :=
  total_lt (by grind only) i (by grind only)
theorem count_congr (h : ∀ i, P i ↔ Q i) : count P = count Q := congrArg _ (funext fun i => propext (h i))
theorem count_none (h : ∀ i, ¬ P i) : count P = 0 := (sum_congr _ fun i => if_neg (h i)).trans (sum_zero _)
theorem count_all (h : ∀ i, P i) : count P = n :=
  (sum_congr _ fun i => if_pos (h i)).trans ((total_const 1).trans (Semiring.mul_one _))
theorem count_nonneg : 0 ≤ count P := sum_nonneg _ (by grind only)
theorem count_one (i : Fin n) (h : ∀ j, P j ↔ j = i) : count P = 1 := by
  suffices ∀ l : List (Fin n), l.Nodup → sum (fun j => if P j then 1 else 0) l = if i ∈ l then 1 else 0 from
    (this _ (List.nodup_finRange n)).trans (if_pos (List.mem_finRange i))
  intro l; induction l <;> simp only [sum, List.nodup_cons, List.mem_cons, List.not_mem_nil] <;> grind only

theorem pairs_nonneg : pairs s ≥ 0 := sum_nonneg _ fun _ => count_nonneg
theorem pairs_bottom : pairs (bottom n) = 0 :=
  (sum_congr _ fun _ => count_none fun _ h => Fin.ne_of_lt h.1 h.2).trans (sum_zero _)
theorem ordered_pairs : total (fun i => count (s.same i)) = 2 * pairs s + n := by
  have swapped : pairs s = total fun i => count fun j => i < j ∧ s.same i j := sum_swap _ _ _
  have each (i) : count (s.same i) =
      count (fun j => i < j ∧ s.same i j) + count (fun j => j < i ∧ s.same j i) + 1 := by
    rw [← count_one (P := (· = i)) i fun _ => .rfl]
    simp only [count, total, ← sum_add]
    refine sum_congr _ fun j => ?_
    have := s.2.refl i; have := @s.2.symm i j; have := @s.2.symm j i; grind only
  have := total_const (n := n) 1
  simp only [each, total, sum_add, pairs] at *; grind only
theorem pairs_top : pairs (top n) = n * (n - 1) ÷ 2 := by
  have := ordered_pairs (top n)
  simp only [count_all (P := (top n).same _) fun _ => trivial, total_const] at this
  rw [quotient_eq (by grind only)]; grind only
theorem Whole.sum {f : Fin n → Number} (h : ∀ i, Whole (f i)) (l) : Whole (sum f l) := by
  induction l with | nil => exact .num 0 | cons a l ih => exact (h a).add ih
theorem Whole.pairs : Whole (pairs s) :=
  .sum (fun _ => .sum (fun _ => by split; exact .num 1; exact .num 0) _) _

/-- x pairs are joined by s and by none of the others. -/
def Pattern (s : Partition n) (others : List (Partition n)) (x : Number) : Prop :=
  x = total fun j => count fun i => i < j ∧ s.same i j ∧ ∀ t ∈ others, ¬ t.same i j
theorem Pattern.nil : Pattern s [] (pairs s) := sum_congr _ fun _ => count_congr (by simp)
theorem Pattern.cons {s t : Partition n} {others x y} (a : Pattern s others x)
    (b : Pattern (s ⊓ t) others y) : Pattern s (t :: others) (x - y) := by
  rw [Pattern, a, b]
  simp only [count, total, ← sum_sub, meet, List.forall_mem_cons]
  exact sum_congr _ fun j => sum_congr _ fun i => by
    by_cases rest : ∀ t ∈ others, ¬ t.same i j
    · simp only [eq_true rest]; grind only
    · simp only [eq_false rest]; grind only
theorem Pattern.nonneg {s : Partition n} {others x} (h : Pattern s others x) : x ≥ 0 :=
  h ▸ sum_nonneg _ fun _ => count_nonneg

theorem pairs_le {s t : Partition n} (h : s ≤ t) (j) :
    count (fun i => i < j ∧ s.same i j) ≤ count fun i => i < j ∧ t.same i j :=
  count_le fun i p => ⟨p.1, h i j p.2⟩
theorem pairs_lt {s t : Partition n} (h : s ≤ t) (strict : ¬ t ≤ s) : pairs s < pairs t :=
  have ⟨i, j, less, joined, apart⟩ := Order.witness strict
  total_lt (pairs_le h) j (count_lt (fun i p => ⟨p.1, h i j p.2⟩) i (apart ·.2) ⟨less, joined⟩)

theorem refines_gap (h : ¬ s ≤ t) : pairs s - pairs (s ⊓ t) > 0 := by
  have := pairs_lt (Order.meet_left s t) fun k => h (Order.trans k (Order.meet_right s t)); grind only
theorem not_refines (h : pairs s - pairs (s ⊓ t) ≠ 0) : ¬ s ≤ t := fun k => by
  rw [Order.meet_eq k] at h; grind only

/-- What falls strictly as blocks split is less at the meet of two partitions that differ. -/
theorem below_both {f : Partition n → Number} (strict : ∀ {s t}, s ≤ t → ¬ t ≤ s → f s < f t) (h : s ≠ t) :
    2 * f (s ⊓ t) < f s + f t := by
  have left := strict (Order.meet_left s t); have right := strict (Order.meet_right s t)
  have := Order.antisymm (Order.meet_left s t); have := Order.antisymm (Order.meet_right s t)
  generalize s ⊓ t = u at *
  by_cases a : s ≤ u <;> by_cases b : t ≤ u <;> grind only
theorem same_gap (h : ¬ s = t) : pairs s + pairs t - 2 * pairs (s ⊓ t) > 0 := by
  have := below_both s t pairs_lt h; grind only
theorem not_same (h : pairs s + pairs t - 2 * pairs (s ⊓ t) ≠ 0) : ¬ s = t := fun k => by
  rw [k, Order.meet_eq (Order.refl t)] at h; grind only
theorem one_item [NeZero n] (h : top n ≤ bottom n) : (n : Number) = 1 := by
  have := Nat.pos_of_neZero n
  have : 0 = n - 1 := Fin.mk.inj (h ⟨0, by omega⟩ ⟨n - 1, by omega⟩ trivial)
  rw [show n = 1 by omega]; exact Semiring.natCast_one
end
