/-- The size of the block of an item. -/
def sizeAt (s : Partition n) (i : Fin n) : Number := count (s.same i)

/-- A sum with one term for each block, which is given by its first item. -/
def overFirsts (s : Partition n) (f : Fin n → Number) : Number :=
  total fun i => if ∀ j, s.same i j → i ≤ j then f i else 0

/-- The sum over the blocks of a function of the size, and the number of blocks. -/
def overBlocks (s : Partition n) (f : Number → Number) : Number := overFirsts s fun i => f (sizeAt s i)
def blocks (s : Partition n) : Number := overBlocks s fun _ => 1

/-- In the table of s against t, the sum over the cells that have items of a function of the size,
the row's size and the column's; and the sum over the empty cells of a function of the last two. -/
def overCells (s t : Partition n) (f : Number → Number → Number → Number) : Number :=
  overFirsts (s ⊓ t) fun i => f (sizeAt (s ⊓ t) i) (sizeAt s i) (sizeAt t i)
def overEmpty (s t : Partition n) (f : Number → Number → Number) : Number :=
  overFirsts s fun i => overFirsts t fun j =>
    if ∃ k, s.same i k ∧ t.same j k then 0 else f (sizeAt s i) (sizeAt t j)

-- LEMMAS

/-! ## Sums over blocks are sums over items -/

section
variable (s t : Partition n)
theorem sizeAt_pos (i) : 0 < sizeAt s i :=
  count_none (n := n) (P := fun _ => False) (fun _ => id) ▸ count_lt (fun _ => False.elim) i id (s.2.refl i)
theorem sizeAt_eq {s : Partition n} {i j} (h : s.same i j) : sizeAt s i = sizeAt s j :=
  count_congr fun _ => ⟨s.2.trans (s.2.symm h), s.2.trans h⟩
theorem sizeAt_top (i) : sizeAt (top n) i = n := count_all fun _ => trivial
theorem sizeAt_bottom (i) : sizeAt (bottom n) i = 1 := count_one i fun _ => eq_comm
theorem total_if (P : Fin n → Prop) (c : Number) : total (fun i => if P i then c else 0) = count P * c :=
  Eq.trans (sum_congr _ (by grind only)) (sum_mul _ c)

theorem one_first (i) : count (fun k => (∀ j, s.same k j → k ≤ j) ∧ s.same k i) = 1 := by
  have ⟨_, symm, trans⟩ := s.2
  have ⟨k, first, same⟩ : ∃ k, (∀ j, s.same k j → k ≤ j) ∧ s.same k i := by
    induction h : i.val using Nat.strongRecOn generalizing i with | _ m ih
    by_cases first : ∀ j, s.same i j → i ≤ j
    · exact ⟨i, first, s.2.refl i⟩
    · have ⟨j, same, less⟩ : ∃ j, s.same i j ∧ j < i := by simpa using first
      exact (ih j (h ▸ less) j rfl).imp fun k p => ⟨p.1, trans p.2 (symm same)⟩
  exact count_one k fun j => ⟨fun p => Fin.le_antisymm (p.1 k (trans p.2 (symm same)))
    (first j (trans same (symm p.2))), (· ▸ ⟨first, same⟩)⟩

theorem by_items {f g : Fin n → Number} (h : ∀ i j, s.same i j → f i = sizeAt s i * g j) :
    overFirsts s f = total g := by
  refine Eq.trans (sum_congr _ fun k => ?_) ((sum_swap _ (fun k i =>
    if (∀ j, s.same k j → k ≤ j) ∧ s.same k i then g i else 0) (List.finRange n)).trans (sum_congr _ fun i => ?_))
  · have same (i) (p : s.same k i) : g i = g k := by
      have := h k i p; have := h k k (s.2.refl k); have := sizeAt_pos s k
      have : sizeAt s k ≠ 0 := by grind only
      grind only
    by_cases first : ∀ j, s.same k j → k ≤ j
    · rw [if_pos first, h k k (s.2.refl k), sizeAt, ← total_if]
      exact sum_congr _ fun i => by simp only [eq_true first, true_and]; grind only
    · simp only [first, false_and, if_false, sum_zero]
  · have := total_if (fun k => (∀ j, s.same k j → k ≤ j) ∧ s.same k i) (g i)
    rw [one_first, Semiring.one_mul] at this
    exact Eq.trans (sum_congr _ fun _ => by congr) this

theorem blocks_eq : blocks s = total fun i => (sizeAt s i)⁻¹ :=
  by_items s fun i j h => by have := sizeAt_pos s j; rw [sizeAt_eq h, Lean.Grind.Field.mul_inv_cancel]; grind only
theorem blocks_top [NeZero n] : blocks (top n) = 1 := by
  simp only [blocks_eq, sizeAt_top, total_const]
  exact Lean.Grind.Field.mul_inv_cancel (by have := cast_pos n; grind only)
theorem blocks_bottom : blocks (bottom n) = n := by
  simp only [blocks_eq, sizeAt_bottom, total_const, Lean.Grind.Field.inv_one, Semiring.mul_one]
theorem blocks_pos [NeZero n] : blocks s > 0 := by
  have pos (i) := Lean.Grind.Field.IsOrdered.inv_pos_iff.2 (sizeAt_pos s i)
  rw [blocks_eq, ← sum_zero (List.finRange n)]
  exact total_lt (fun i => Std.le_of_lt (pos i)) 0 (pos 0)
theorem Whole.blocks : Whole (blocks s) :=
  .sum (fun _ => by split; exact .num 1; exact .num 0) _

theorem Fact.blocks_strict (h : ¬ s = t) : blocks s + blocks t ≥ 2 * blocks (s ⊔ t) + 1 := by
  have fewer {s t : Partition n} (le : s ≤ t) (ne : s ≠ t) : blocks t < blocks s := by
    have ⟨i, j, _, joined, apart⟩ := Order.witness fun k => ne (Order.antisymm le k)
    have inverse {x y : Number} (pos : 0 < x) (less : x < y) : y⁻¹ < x⁻¹ := by
      have := OrderedRing.mul_pos (Lean.Grind.Field.IsOrdered.inv_pos_iff.2 pos) (OrderedRing.mul_pos
        (Lean.Grind.Field.IsOrdered.inv_pos_iff.2 (Std.lt_trans pos less)) (show 0 < y - x by grind only))
      have : x ≠ 0 ∧ y ≠ 0 := by grind only
      have : x⁻¹ * (y⁻¹ * (y - x)) = x⁻¹ - y⁻¹ := by grind only
      grind only
    rw [blocks_eq, blocks_eq]
    refine total_lt (fun k => ?_) i (inverse (sizeAt_pos s i) (count_lt (le i) j apart joined))
    rcases Std.le_iff_lt_or_eq.1 (show sizeAt s k ≤ sizeAt t k from count_le (le k)) with p | p
    · exact Std.le_of_lt (inverse (sizeAt_pos s k) p)
    · rw [p]; exact Std.le_refl _
  have left := fewer (Order.join_left s t); have right := fewer (Order.join_right s t)
  generalize s ⊔ t = u at *
  have := Fact.whole _ ⟨((Whole.blocks s).add (.blocks t)).add ((Whole.num 2).mul (.blocks u)).neg,
    by by_cases a : s = u <;> by_cases b : t = u <;> grind only⟩
  grind only

/-- The partition with the blocks of i and j made one. -/
def merge (i j : Fin n) : Partition n where
  same a b := s.same a b ∨ (s.same i a ∨ s.same j a) ∧ (s.same i b ∨ s.same j b)
  equivalence := by
    have ⟨refl, symm, trans⟩ := s.2
    refine ⟨fun a => .inl (refl a), (·.imp symm .symm), ?_⟩
    rintro a b c (p | p) (q | q)
    · exact .inl (trans p q)
    · exact .inr ⟨q.1.imp (trans · (symm p)) (trans · (symm p)), q.2⟩
    · exact .inr ⟨p.1, p.2.imp (trans · q) (trans · q)⟩
    · exact .inr ⟨p.1, q.2⟩
theorem merge_le {s t : Partition n} {i j} (le : s ≤ t) (h : t.same i j) : merge s i j ≤ t := fun a b p =>
  have near {a} (p : s.same i a ∨ s.same j a) : t.same i a := p.elim (le _ _) fun p => t.2.trans h (le _ _ p)
  p.elim (le a b) fun p => t.2.trans (t.2.symm (near p.1)) (near p.2)
theorem merge_blocks {s : Partition n} {i j} (apart : ¬ s.same i j) : blocks s = blocks (merge s i j) + 1 := by
  have ⟨refl, symm, trans⟩ := s.2
  have share (s : Partition n) (i) : total (fun k => if s.same i k then (sizeAt s k)⁻¹ else 0) = 1 := by
    refine Eq.trans (sum_congr _ fun k => ?_) ((total_if (s.same i) (sizeAt s i)⁻¹).trans
      (Lean.Grind.Field.mul_inv_cancel (a := sizeAt s i) (by have := sizeAt_pos s i; grind only)))
    by_cases p : s.same i k
    · rw [sizeAt_eq p]
    · rw [if_neg p, if_neg p]
  have each (k) : (sizeAt s k)⁻¹ + (if (merge s i j).same i k then (sizeAt (merge s i j) k)⁻¹ else 0) =
      (sizeAt (merge s i j) k)⁻¹ + (if s.same i k then (sizeAt s k)⁻¹ else 0) + (if s.same j k then (sizeAt s k)⁻¹ else 0) := by
    have one : ¬ (s.same i k ∧ s.same j k) := fun p => apart (trans p.1 (symm p.2))
    have near : (merge s i j).same i k ↔ s.same i k ∨ s.same j k :=
      ⟨(·.elim .inl (·.2)), fun p => .inr ⟨.inl (refl i), p⟩⟩
    have far (p : ¬ (s.same i k ∨ s.same j k)) : sizeAt s k = sizeAt (merge s i j) k :=
      count_congr fun _ => ⟨.inl, (·.resolve_right (p ·.1))⟩
    grind only
  have := sum_congr (List.finRange n) each
  have := share s i; have := share s j; have := share (merge s i j) i
  simp only [blocks_eq, total, sum_add] at *; grind only

theorem merge_eq {s : Partition n} {i j} (h : s.same i j) : merge s i j = s :=
  Order.antisymm (merge_le (Order.refl s) h) fun _ _ => .inl
theorem merge_same (i j) : (merge s i j).same i j := .inr ⟨.inl (s.2.refl i), .inr (s.2.refl j)⟩

/-- Merging one pair at a time, from the meet up to t, loses a block wherever it does so from s. -/
theorem Fact.blocks_modular : blocks (s ⊓ t) + blocks (s ⊔ t) ≥ blocks s + blocks t := by
  have merged (l : List (Fin n × Fin n)) : ∃ u v, u ≤ v ∧ u ≤ t ∧ s ≤ v ∧ v ≤ s ⊔ t ∧
      (∀ e ∈ l, t.same e.1 e.2 → u.same e.1 e.2) ∧ blocks (s ⊓ t) + blocks v ≥ blocks s + blocks u := by
    induction l with
    | nil => exact ⟨s ⊓ t, s, Order.meet_left s t, Order.meet_right s t, Order.refl s, Order.join_left s t,
        nofun, by grind only⟩
    | cons e l ih =>
      have ⟨u, v, uv, ut, sv, vj, done, enough⟩ := ih
      by_cases h : t.same e.1 e.2; rotate_left
      · exact ⟨u, v, uv, ut, sv, vj, List.forall_mem_cons.2 ⟨(h · |>.elim), done⟩, enough⟩
      refine ⟨merge u e.1 e.2, merge v e.1 e.2, merge_le (fun a b p => .inl (uv a b p)) (merge_same ..),
        merge_le ut h, fun a b p => .inl (sv a b p), merge_le vj (Order.join_right s t _ _ h),
        List.forall_mem_cons.2 ⟨fun _ => merge_same .., fun e p q => .inl (done e p q)⟩, ?_⟩
      clear ih done
      by_cases p : u.same e.1 e.2
      · rwa [merge_eq p, merge_eq (uv _ _ p)]
      have := merge_blocks p
      by_cases q : v.same e.1 e.2
      · rw [merge_eq q]; grind only
      · have := merge_blocks q; grind only
  have ⟨u, v, uv, ut, sv, vj, done, enough⟩ := merged ((List.finRange n).flatMap fun i => (List.finRange n).map (i, ·))
  cases Order.antisymm ut fun i j => done (i, j) (by simp [List.mem_finRange])
  rwa [Order.antisymm vj (Order.join sv uv)] at enough
theorem Fact.blocks_monotone (h : s ≤ t) : blocks s ≥ blocks t := by
  have := Fact.blocks_strict s t
  rw [Order.antisymm (Order.join h (Order.refl t)) (Order.join_right s t)] at this; grind only

abbrev block (item : Fin n) (s : Partition n) : Number := sizeAt s item
theorem block_top {item} : block item (top n) = n := sizeAt_top item
theorem block_bottom {item} : block item (bottom n) = 1 := sizeAt_bottom item

/-- g adds up to x over the items. -/
def Sums (g : Fin n → Number) (x : Number) : Prop := total g = x
theorem Sums.zero (n) : Sums (n := n) (fun _ => 0) 0 := sum_zero _
theorem Sums.add {f g : Fin n → Number} {x y} (a : Sums f x) (c) (b : Sums g y) :
    Sums (fun i => f i + g i * c) (x + y * c) := by
  simp only [Sums, total, sum_add, sum_mul] at *; rw [a, b]
theorem Sums.one : Sums (n := n) (fun _ => 1) n := (total_const 1).trans (Semiring.mul_one _)
theorem Sums.size : Sums (block · s) (2 * pairs s + n) := ordered_pairs s
theorem Sums.inverse : Sums (1 ÷ block · s) (blocks s) := blocks_eq s ▸ sum_congr _ fun i => by
  rw [quotient_eq (Std.ne_of_lt (sizeAt_pos s i)).symm, Semiring.one_mul]

theorem Sums.firsts {f g x} (sums : Sums g x) (alike : ∀ i j, s.same i j → f i = f j)
    (each : ∀ i, f i = sizeAt s i * g i) : overFirsts s f = x :=
  (by_items s fun i j p => by rw [alike i j p, each, sizeAt_eq p]).trans sums
theorem overBlocks_eq {f g x} (sums : Sums g x) (each : ∀ i, f (block i s) = block i s * g i) :
    overBlocks s f = x := sums.firsts s (fun _ _ p => by rw [sizeAt_eq p]) each
theorem overCells_eq {f : Number → Number → Number → Number} {g x} (sums : Sums g x)
    (each : ∀ i, f (block i (s ⊓ t)) (block i s) (block i t) = block i (s ⊓ t) * g i) : overCells s t f = x :=
  sums.firsts _ (fun _ _ p => by rw [sizeAt_eq p, sizeAt_eq p.1, sizeAt_eq p.2]) each
theorem overEmpty_eq : overEmpty s t (fun _ _ => 0) = 0 := by
  simp only [overEmpty, overFirsts, total, ite_self, sum_zero]
end
