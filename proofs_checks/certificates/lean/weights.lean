/-- A weight is symmetric if a permutation of the items does not change it. -/
def Symmetric (f : Partition n → Number) : Prop :=
  ∀ s t (π : Fin n → Fin n), π.Injective → (∀ i j, s.same i j ↔ t.same (π i) (π j)) → f s = f t
def Preserving (f : Partition n → Number) : Prop := ∀ s t, s ≤ t → s ≠ t → f s < f t
def Inverting (f : Partition n → Number) : Prop := ∀ s t, s ≤ t → s ≠ t → f s > f t
def Supermodular (f : Partition n → Number) : Prop := ∀ s t, f (s ⊓ t) + f (s ⊔ t) ≥ f s + f t
def Submodular (f : Partition n → Number) : Prop := ∀ s t, f (s ⊓ t) + f (s ⊔ t) ≤ f s + f t

/-- An edge of the Hasse diagram: t is above s, and nothing lies between them. -/
def Edge (s t : Partition n) : Prop := s ≤ t ∧ s ≠ t ∧ ∀ u, s ≤ u → u ≤ t → u = s ∨ u = t

/-- `Path f s t w`: a path from s to t, up and down the Hasse diagram, has the weight w.
An edge weighs the absolute difference of f at its ends. -/
inductive Path (f : Partition n → Number) : Partition n → Partition n → Number → Prop
  | stay (s) : Path f s s 0
  | step {s t u w} : Path f s t w → Edge t u ∨ Edge u t →
    Path f s u (w + maximum (f u - f t) (f t - f u))

/-- The weight of a lightest path. -/
def distance (f : Partition n → Number) (s t : Partition n) : Number :=
  @epsilon _ ⟨0⟩ fun least => Path f s t least ∧ ∀ w, Path f s t w → least ≤ w

-- LEMMAS

/-! ## Weights and lightest paths -/

section
variable {f : Partition n → Number} {σ : Number}

/-- σ is 1 if the weight rises and −1 if it falls. -/
def Rise (f : Partition n → Number) (σ : Number) : Prop := ∀ s t, s ≤ t → s ≠ t → σ * (f t - f s) > 0
theorem Preserving.sign (h : Preserving f) : Rise f 1 := fun s t a b => by have := h s t a b; grind only
theorem Inverting.sign (h : Inverting f) : Rise f (-1) := fun s t a b => by have := h s t a b; grind only
def Excess (f : Partition n → Number) (σ : Number) : Prop := ∀ s t, σ * (f (s ⊓ t) + f (s ⊔ t) - f s - f t) ≥ 0
theorem Supermodular.sign (h : Supermodular f) : Excess f 1 := fun s t => by have := h s t; grind only
theorem Submodular.sign (h : Submodular f) : Excess f (-1) := fun s t => by have := h s t; grind only

theorem Fact.weight_monotone (h : Rise f σ) (s t) (le : s ≤ t) : σ * (f t - f s) ≥ 0 := by
  by_cases e : s = t
  · rw [show σ * (f t - f s) = 0 by grind only]; exact Std.le_refl _
  · exact Std.le_of_lt (h s t le e)
theorem Fact.weight_strict (h : Rise f σ) (s t) (ne : ¬ s = t) : σ * (2 * f (s ⊔ t) - f s - f t) > 0 := by
  have := h _ _ (Order.join_left s t); have := Fact.weight_monotone h _ _ (Order.join_left s t)
  have := h _ _ (Order.join_right s t); have := Fact.weight_monotone h _ _ (Order.join_right s t)
  by_cases s = s ⊔ t <;> grind only
theorem Fact.weight_modular (h : Excess f σ) (s t) : σ * (f (s ⊓ t) + f (s ⊔ t) - f s - f t) ≥ 0 := h s t

theorem Path.append {s t u v w} (a : Path f s t v) (b : Path f t u w) : Path f s u (v + w) := by
  induction b with
  | stay => rwa [Semiring.add_zero]
  | step _ edge ih => rw [← Semiring.add_assoc]; exact ih.step edge
theorem Path.congr {s t v w} (a : Path f s t v) (h : v = w) : Path f s t w := h ▸ a

/-- Between partitions s ≤ t there is a chain of edges, as fewer pairs tell those between apart. -/
theorem along_edges {C : Partition n → Partition n → Prop} (stay : ∀ s, C s s) (edge : ∀ s t, Edge s t → C s t)
    (append : ∀ s t u, C s t → C t u → C s u) (s t) (le : s ≤ t) : C s t := by
  obtain ⟨k, bound⟩ : ∃ k : Nat, pairs t - pairs s < k := by
    have ⟨j, e⟩ := Whole.pairs t; have := pairs_nonneg s
    obtain ⟨j, rfl | rfl⟩ := j.eq_nat_or_neg <;> refine ⟨j + 1, ?_⟩ <;> have := cast_nonneg j <;>
      simp only [e, cast_succ, ofInt_neg, ofInt_nat] <;> grind only
  have gap {s t : Partition n} (le : s ≤ t) (ne : s ≠ t) : pairs t + -pairs s ≥ 1 :=
    Fact.whole _ ⟨(Whole.pairs t).add (Whole.pairs s).neg, by
      have := pairs_lt le fun k => ne (Order.antisymm le k); grind only⟩
  induction k generalizing s t with
  | zero => have := gap le; rw [cast_zero] at bound; grind only
  | succ k ih =>
    by_cases e : s = t
    · exact e ▸ stay s
    by_cases h : ∀ u, s ≤ u → u ≤ t → u = s ∨ u = t
    · exact edge s t ⟨le, e, h⟩
    have ⟨u, su, ut, a, b⟩ : ∃ u, s ≤ u ∧ u ≤ t ∧ u ≠ s ∧ u ≠ t := by simpa using h
    have := gap su a.symm; have := gap ut b; rw [cast_succ] at bound
    exact append s u t (ih s u su (by grind only)) (ih u t ut (by grind only))

/-- The weight rises along each edge, and no edge changes D by more than its own weight. -/
def Bounded (f : Partition n → Number) (σ : Number) (D : Partition n → Partition n → Number) : Prop :=
  ∀ P Q R, Q ≤ R → ¬ Q = R → blocks Q = blocks R + 1 →
    σ * (f R - f Q) > 0 ∧ D P R - D P Q ≤ σ * (f R - f Q) ∧ D P Q - D P R ≤ σ * (f R - f Q)

abbrev byMeet (f : Partition n → Number) (σ : Number) (P Q : Partition n) := σ * (f P + f Q - 2 * f (P ⊓ Q))
abbrev byJoin (f : Partition n → Number) (σ : Number) (P Q : Partition n) := σ * (2 * f (P ⊔ Q) - f P - f Q)

/-- An edge merges two blocks. -/
theorem Edge.blocks {s t : Partition n} (h : Edge s t) : blocks s = blocks t + 1 := by
  have ⟨i, j, _, joined, apart⟩ := Order.witness fun k => h.2.1 (Order.antisymm h.1 k)
  have merged := merge_blocks apart
  exact (h.2.2 (merge s i j) (fun _ _ => .inl) (merge_le h.1 joined)).elim
    (fun e => by rw [e] at merged; grind only) (· ▸ merged)

theorem lightest {D} (unit : σ = 1 ∨ σ = -1) (bounded : Bounded f σ D)
    (route : ∀ P Q, D P Q = byMeet f σ P Q ∨ D P Q = byJoin f σ P Q) (P Q) : distance f P Q = D P Q := by
  have weight {s t} (edge : Edge s t) :
      maximum (f t - f s) (f s - f t) = σ * (f t - f s) ∧ maximum (f s - f t) (f t - f s) = σ * (f t - f s) := by
    have := (bounded s s t edge.1 edge.2.1 edge.blocks).1
    unfold maximum; rcases unit with rfl | rfl <;> grind only
  have chain := along_edges (C := fun s t => Path f s t (σ * (f t - f s)) ∧ Path f t s (σ * (f t - f s)))
    (fun s => and_self_iff.2 ((Path.stay s).congr (by grind only)))
    (fun s t edge => ⟨((Path.stay s).step (.inl edge)).congr (by rw [(weight edge).1]; grind only),
      ((Path.stay t).step (.inr edge)).congr (by rw [(weight edge).2]; grind only)⟩)
    fun s t u a b => ⟨(a.1.append b.1).congr (by grind only), (b.2.append a.2).congr (by grind only)⟩
  have attained : Path f P Q (D P Q) := by
    rcases route P Q with e | e <;> rw [e]
    · exact ((chain _ _ (Order.meet_left P Q)).2.append (chain _ _ (Order.meet_right P Q)).1).congr
        (by unfold byMeet; grind only)
    · exact ((chain _ _ (Order.join_left P Q)).1.append (chain _ _ (Order.join_right P Q)).2).congr
        (by unfold byJoin; grind only)
  have least {Q w} (path : Path f P Q w) : D P Q ≤ w := by
    induction path with
    | stay =>
      have := route P P
      rw [byMeet, byJoin, Order.meet_eq (Order.refl P),
        Order.antisymm (Order.join (Order.refl P) (Order.refl P)) (Order.join_left P P)] at this
      exact Std.le_of_eq (by grind only)
    | step _ edge ih =>
      rcases edge with edge | edge <;> have := bounded P _ _ edge.1 edge.2.1 edge.blocks
      · rw [(weight edge).1]; grind only
      · rw [(weight edge).2]; grind only
  have ⟨path, lightest⟩ := epsilon_spec (p := fun least => Path f P Q least ∧ ∀ w, Path f P Q w → least ≤ w)
    ⟨_, attained, fun _ => least⟩
  exact Std.le_antisymm (lightest _ attained) (least path)

theorem Route.meet (f : Partition n → Number) (σ) (unit : σ = 1 ∨ σ = -1) (h : Bounded f σ (byMeet f σ)) (P Q) :
    distance f P Q = σ * (f P + f Q - 2 * f (P ⊓ Q)) := lightest unit h (fun _ _ => .inl rfl) P Q
theorem Route.join (f : Partition n → Number) (σ) (unit : σ = 1 ∨ σ = -1) (h : Bounded f σ (byJoin f σ)) (P Q) :
    distance f P Q = σ * (2 * f (P ⊔ Q) - f P - f Q) := lightest unit h (fun _ _ => .inr rfl) P Q
theorem Route.lighter (f : Partition n → Number) (σ) (unit : σ = 1 ∨ σ = -1)
    (h : Bounded f σ fun P Q => minimum (byMeet f σ P Q) (byJoin f σ P Q)) (P Q) :
    distance f P Q = minimum (σ * (f P + f Q - 2 * f (P ⊓ Q))) (σ * (2 * f (P ⊔ Q) - f P - f Q)) :=
  lightest unit h (fun _ _ => by unfold minimum; split <;> simp) P Q
end
