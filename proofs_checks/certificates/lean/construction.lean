/-! ## The real numbers, from Cauchy sequences: what `Reals` asks for can be had. -/

namespace Cauchy
open Lean.Grind (OrderedRing Semiring Field)

/-- In the limit, a is at most b. A Cauchy sequence is one that is at most itself. -/
def Le (a b : Nat → Rat) : Prop := ∀ ε > 0, ∃ N, ∀ i ≥ N, ∀ j ≥ N, a i ≤ b j + ε

section
variable {a b c d : Nat → Rat}
theorem Le.of_late (N) (h : ∀ i ≥ N, ∀ j ≥ N, a i ≤ b j) : Le a b :=
  fun _ _ => ⟨N, fun i p j q => by have := h i p j q; grind only⟩
theorem Le.both (p : Le a b) (q : Le c d) (ε) (h : ε > 0) :
    ∃ N, ∀ i ≥ N, ∀ j ≥ N, a i ≤ b j + ε ∧ c i ≤ d j + ε :=
  have ⟨M, p⟩ := p ε h; have ⟨N, q⟩ := q ε h
  ⟨M + N, fun i _ j _ => ⟨p i (by omega) j (by omega), q i (by omega) j (by omega)⟩⟩
theorem Le.trans (p : Le a b) (q : Le b c) : Le a c := fun ε _ =>
  (p.both q (ε / 2) (by grind only)).imp fun N h i p j q => by have := h i p j q; have := h j q j q; grind only
theorem Le.add (p : Le a b) (q : Le c d) : Le (fun i => a i + c i) fun i => b i + d i := fun ε _ =>
  (p.both q (ε / 2) (by grind only)).imp fun N h i p j q => by have := h i p j q; grind only
theorem Le.neg (p : Le a b) : Le (-b ·) (-a ·) := fun ε h =>
  (p ε h).imp fun N h i p j q => by have := h j q i p; grind only
theorem Le.bounded (p : Le a a) : ∃ B > 0, ∃ N, ∀ i ≥ N, -B ≤ a i ∧ a i ≤ B := by
  have ⟨N, h⟩ := p 1 (by decide)
  refine ⟨(if 0 ≤ a N then a N else -a N) + 1, by grind only, N, fun i p => ?_⟩
  have := h i p N (by omega); have := h N (by omega) i p; grind only
theorem Le.mul (ab : Le a b) (ba : Le b a) (cd : Le c d) (dc : Le d c) :
    Le (fun i => a i * c i) fun i => b i * d i := fun ε h => by
  have ⟨A, pa, K, ha⟩ := (ab.trans ba).bounded; have ⟨D, pd, L, hd⟩ := (dc.trans cd).bounded
  obtain ⟨δ, pos, e⟩ : ∃ δ > 0, A * δ + D * δ = ε :=
    ⟨ε * (A + D)⁻¹, Rat.mul_pos h (Rat.inv_pos.2 (by grind only)), by
      have : A + D ≠ 0 := by grind only
      grind only⟩
  have ⟨M, p⟩ := ab.both cd δ pos; have ⟨N, q⟩ := ba.both dc δ pos
  have small {x y B : Rat} (p : -B ≤ x ∧ x ≤ B) (q : -δ ≤ y ∧ y ≤ δ) : x * y ≤ B * δ := by
    have := @Rat.mul_nonneg (B - x) (δ + y); have := @Rat.mul_nonneg (B + x) (δ - y); grind only
  refine ⟨K + L + M + N, fun i _ j _ => ?_⟩
  replace p := p i (by omega) j (by omega); replace q := q j (by omega) i (by omega)
  have u := small (y := c i - d j) (ha i (by omega)) (by grind only)
  have v := small (y := a i - b j) (hd j (by omega)) (by grind only)
  clear small ha hd; grind only
theorem Le.apart (p : Le a a) (q : Le b b) (h : ¬ Le a b) :
    ∃ r s : Rat, r < s ∧ ∃ N, ∀ i ≥ N, b i ≤ r ∧ s ≤ a i := by
  simp only [Le, not_forall, not_exists] at h
  have ⟨ε, pos, h⟩ := h; have ⟨N, near⟩ := p.both q (ε / 2) (by grind only)
  have ⟨i, hi, j, hj, far⟩ := h N
  refine ⟨b j + ε / 2, a i - ε / 2, by grind only, N, fun k hk => ?_⟩
  have := near i hi k hk; have := near k hk j hj; clear near h; grind only
end

abbrev Sequence := {a // Le a a}
instance setoid : Setoid Sequence :=
  ⟨fun a b => Le a.1 b.1 ∧ Le b.1 a.1, fun a => ⟨a.2, a.2⟩, And.symm, fun p q => ⟨p.1.trans q.1, q.2.trans p.2⟩⟩
def Real := Quotient setoid
def limit (a : Nat → Rat) (h : Le a a) : Real := Quotient.mk _ ⟨a, h⟩
def rat (r : Rat) : Real := limit (fun _ => r) (.of_late 0 fun _ _ _ _ => Rat.le_refl)
theorem limit_congr {a b p q} (h : ∀ i, a i = b i) : limit a p = limit b q := by cases funext h; rfl

def add : Real → Real → Real := Quotient.lift₂ (fun a b => limit _ (a.2.add b.2))
  fun _ _ _ _ p q => Quotient.sound ⟨p.1.add q.1, p.2.add q.2⟩
def mul : Real → Real → Real := Quotient.lift₂ (fun a b => limit _ (a.2.mul a.2 b.2 b.2))
  fun _ _ _ _ p q => Quotient.sound ⟨p.1.mul p.2 q.1 q.2, p.2.mul p.1 q.2 q.1⟩
def neg : Real → Real := Quotient.lift (fun a => limit _ a.2.neg) fun _ _ p => Quotient.sound ⟨p.2.neg, p.1.neg⟩
instance : LE Real := ⟨Quotient.lift₂ (fun a b => Le a.1 b.1) fun _ _ _ _ p q =>
  propext ⟨fun h => (p.2.trans h).trans q.1, fun h => (p.1.trans h).trans q.2⟩⟩
instance : LT Real := ⟨fun x y => x ≤ y ∧ ¬ y ≤ x⟩
instance : Std.LawfulOrderLT Real := ⟨fun _ _ => .rfl⟩
instance : Std.IsLinearOrder Real where
  le_refl := by rintro ⟨a⟩; exact a.2
  le_trans := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩; exact Le.trans
  le_antisymm := by rintro ⟨a⟩ ⟨b⟩ p q; exact Quot.sound ⟨p, q⟩
  le_total := by
    rintro ⟨a⟩ ⟨b⟩; refine or_iff_not_imp_left.2 fun h => ?_
    have ⟨r, s, _, N, h⟩ := a.2.apart b.2 h
    exact Le.of_late N fun i p j q => by have := h i p; have := h j q; grind only

instance ring : Lean.Grind.CommRing Real where
  add := add
  mul := mul
  neg := neg
  sub x y := add x (neg y)
  natCast := ⟨fun k => rat k⟩
  intCast := ⟨fun k => rat k⟩
  ofNat k := ⟨rat k⟩
  nsmul := ⟨fun k x => mul (rat k) x⟩
  zsmul := ⟨fun k x => mul (rat k) x⟩
  npow := ⟨fun x k => k.rec (rat 1) fun _ y => mul y x⟩
  add_zero := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.add_zero _
  add_comm := by rintro ⟨a⟩ ⟨b⟩; exact limit_congr fun _ => Rat.add_comm ..
  add_assoc := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩; exact limit_congr fun _ => Rat.add_assoc ..
  mul_comm := by rintro ⟨a⟩ ⟨b⟩; exact limit_congr fun _ => Rat.mul_comm ..
  mul_assoc := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩; exact limit_congr fun _ => Rat.mul_assoc ..
  mul_one := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.mul_one _
  one_mul := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.one_mul _
  left_distrib := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩; exact limit_congr fun _ => Rat.mul_add ..
  right_distrib := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩; exact limit_congr fun _ => Rat.add_mul ..
  zero_mul := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.zero_mul _
  mul_zero := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.mul_zero _
  neg_add_cancel := by rintro ⟨a⟩; exact limit_congr fun _ => Rat.neg_add_cancel _
  neg_zsmul := by rintro k ⟨a⟩; exact limit_congr fun _ => Rat.neg_mul k _
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  ofNat_succ k := limit_congr fun _ => Rat.natCast_add k 1
  intCast_neg k := limit_congr fun _ => Rat.intCast_neg k

theorem not_le_zero {a} {δ : Rat} (pos : 0 < δ) (N) (h : ∀ i ≥ N, δ ≤ a i) : ¬ Le a fun _ => 0 := fun k => by
  have ⟨M, k⟩ := k (δ / 2) (by grind only)
  have := k (M + N) (by omega) M (by omega); have := h (M + N) (by omega); grind only
theorem positive (a : Sequence) (h : ¬ Le a.1 fun _ => 0) : ∃ δ > 0, ∃ N, ∀ i ≥ N, δ ≤ a.1 i :=
  have ⟨_, s, less, N, h⟩ := a.2.apart (.of_late 0 fun _ _ _ _ => Rat.le_refl) h
  ⟨s, Std.lt_of_le_of_lt (h N (by omega)).1 less, N, fun i p => (h i p).2⟩
theorem product_ge {r s x y : Rat} (p : 0 < r) (q : 0 < s) (a : r ≤ x) (b : s ≤ y) : r * s ≤ x * y :=
  Rat.le_trans (Rat.mul_le_mul_of_nonneg_left b (Rat.le_of_lt p)) (Rat.mul_le_mul_of_nonneg_right a (by grind only))

instance : Lean.Grind.OrderedAdd Real where
  add_le_left_iff {x y} z := by
    have add : ∀ x y z : Real, x ≤ y → x + z ≤ y + z := by rintro ⟨a⟩ ⟨b⟩ ⟨c⟩ h; exact Le.add h c.2
    refine ⟨add x y z, fun h => ?_⟩
    have cancel (x : Real) : x + z + -z = x := by grind only
    simpa only [cancel] using add _ _ (-z) h
theorem scaled {x y z : Real} (less : x < y) (pos : 0 < z) : z * x < z * y := by
  have product : ∀ x y : Real, ¬ x ≤ 0 → ¬ y ≤ 0 → ¬ x * y ≤ 0 := by
    rintro ⟨a⟩ ⟨b⟩ p q
    have ⟨r, pr, M, p⟩ := positive a p; have ⟨s, ps, N, q⟩ := positive b q
    exact not_le_zero (Rat.mul_pos pr ps) (M + N) fun i _ => product_ge pr ps (p i (by omega)) (q i (by omega))
  have := product z (y - x) pos.2 (by grind only)
  rw [show z * (y - x) = z * y - z * x by grind only] at this; grind only
theorem one_pos : (0 : Real) < 1 := Std.not_le.1 (not_le_zero (δ := 1) (by decide) 0 fun _ _ => Rat.le_refl)
instance : OrderedRing Real where
  zero_lt_one := one_pos
  mul_lt_mul_of_pos_left := scaled
  mul_lt_mul_of_pos_right p q := by simpa only [Lean.Grind.CommSemiring.mul_comm] using scaled p q

theorem has_inverse (x : Real) (h : x ≠ 0) : ∃ y, x * y = 1 := by
  suffices main : ∀ x : Real, ¬ x ≤ 0 → ∃ y, x * y = 1 by
    by_cases p : x ≤ 0
    · have ⟨y, _⟩ := main (-x) (by grind only); exact ⟨-y, by grind only⟩
    · exact main x p
  rintro ⟨a⟩ h; have ⟨δ, pos, M, big⟩ := positive a h
  have nonzero (i) (p : i ≥ M) : a.1 i ≠ 0 := by have := big i p; grind only
  refine ⟨limit (fun i => (a.1 i)⁻¹) fun ε h => ?_, Std.le_antisymm
    (Le.of_late M fun i p _ _ => Std.le_of_eq (Rat.mul_inv_cancel _ (nonzero i p)))
    (Le.of_late M fun _ _ i p => Std.le_of_eq (Rat.mul_inv_cancel _ (nonzero i p)).symm)⟩
  have ⟨N, near⟩ := a.2 (ε * (δ * δ)) (Rat.mul_pos h (Rat.mul_pos pos pos))
  refine ⟨M + N, fun i _ j _ => ?_⟩
  have product := product_ge pos pos (big i (by omega)) (big j (by omega))
  refine Rat.le_of_mul_le_mul_left ?_ (Std.lt_of_lt_of_le (Rat.mul_pos pos pos) product)
  have p := nonzero i (by omega); have q := nonzero j (by omega)
  rw [show a.1 i * a.1 j * (a.1 i)⁻¹ = a.1 j by grind only,
    show a.1 i * a.1 j * ((a.1 j)⁻¹ + ε) = a.1 i + ε * (a.1 i * a.1 j) by grind only]
  exact Rat.le_trans (near j (by omega) i (by omega))
    (Rat.add_le_add_left.2 (Rat.mul_le_mul_of_nonneg_left product (Rat.le_of_lt h)))
def inv (x : Real) : Real := if h : x = 0 then 0 else choose (has_inverse x h)
theorem mul_inv {x : Real} (h : x ≠ 0) : x * inv x = 1 := by rw [inv, dif_neg h]; exact choose_spec (has_inverse x h)
theorem inv_inv (x : Real) : inv (inv x) = x := by
  by_cases h : x = 0
  · simp only [h, inv, dif_pos]
  · have := mul_inv h; have := one_pos; have := @mul_inv (inv x); grind only
instance : Field Real where
  inv := inv
  div x y := x * inv y
  zpow := ⟨fun x => fun | .ofNat k => x ^ k | .negSucc k => inv (x ^ (k + 1))⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := Std.ne_of_lt one_pos
  inv_zero := dif_pos rfl
  mul_inv_cancel := mul_inv
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg _
    | 0 => (mul_inv (Std.ne_of_lt one_pos).symm).symm.trans (Semiring.one_mul _)
    | (_ + 1 : Nat) => rfl
    | .negSucc _ => (inv_inv _).symm

theorem rat_le {r s : Rat} (h : r ≤ s) : rat r ≤ rat s := Le.of_late 0 fun _ _ _ _ => h
theorem between : ∀ {x y : Real}, ¬ y ≤ x → ∃ r, ¬ rat r ≤ x ∧ ¬ y ≤ rat r := by
  rintro ⟨a⟩ ⟨b⟩ h; have ⟨r, s, less, N, h⟩ := b.2.apart a.2 h
  refine ⟨(r + s) / 2, fun k => ?_, fun k => ?_⟩ <;>
    (have ⟨M, k⟩ := k ((s - r) / 4) (by grind only)
     have := k (M + N) (by omega) (M + N) (by omega); have := h (M + N) (by omega); grind only)

theorem passes {ε : Rat} (pos : 0 < ε) (r : Rat) : ∃ k : Nat, r < k * ε :=
  ⟨((r / ε).floor + 1).toNat, (Rat.div_lt_iff pos).1 (Std.lt_of_lt_of_le (Rat.lt_floor_add_one _)
    (Rat.intCast_le_intCast.2 (Int.self_le_toNat _)))⟩

/-- x is the greatest lower bound of the values of f. -/
def Infimum {α : Type} (f : α → Real) (x : Real) : Prop := ∀ y, y ≤ x ↔ ∀ a, y ≤ f a

theorem complete {α : Type} (f : α → Real) (a : α) (y) (bound : ∀ a, y ≤ f a) : ∃ x, Infimum f x := by
  let low (r : Rat) := ∀ a, rat r ≤ f a
  have order {r s} (p : low r) (q : ¬ low s) : r ≤ s :=
    Rat.le_total.resolve_right fun h => q fun a => Std.le_trans (rat_le h) (p a)
  have step (ε) (pos : 0 < ε) : ∃ r, low r ∧ ¬ low (r + ε) := byContradiction fun none => by
    have ⟨r, _, p⟩ := @between (y - 1) y (by grind only); have ⟨s, q, _⟩ := @between (f a) (f a + 1) (by grind only)
    have all (k : Nat) : low (r + k * ε) := by
      induction k with
      | zero => rw [show r + (0 : Nat) * ε = r by simp [Rat.add_zero]]; exact fun a => Std.le_trans (Std.le_of_not_ge p) (bound a)
      | succ k ih =>
        rw [show r + (k + 1 : Nat) * ε = r + k * ε + ε by simp [Rat.add_mul, Rat.add_assoc]]
        exact byContradiction fun h => none ⟨_, ih, h⟩
    have ⟨k, far⟩ := passes pos (s - r); have := order (all k) (q <| · a); clear all none order; grind only
  have pos (k : Nat) : (0 : Rat) < (k + 1 : Nat) := Rat.natCast_pos.2 k.succ_pos
  have ⟨q, near⟩ := skolem.1 fun k : Nat => step _ (Rat.inv_pos.2 (pos k))
  have below {b : Nat → Rat} (h : ∀ i, low (b i)) : Le b q := fun ε p =>
    (passes p 1).imp fun N big i _ j _ => Rat.le_trans (order (h i) (near j).2) <| Rat.add_le_add_left.2 <|
      Rat.le_of_mul_le_mul_left (by
        rw [Rat.mul_inv_cancel _ (Rat.ne_of_gt (pos j))]
        exact Rat.le_trans (Rat.le_of_lt big)
          (Rat.mul_le_mul_of_nonneg_right (Rat.natCast_le_natCast.2 (by omega)) (Rat.le_of_lt p))) (pos j)
  refine ⟨limit q (below fun i => (near i).1), fun y => ⟨fun h a => Std.le_trans h ?_, fun h => ?_⟩⟩ <;>
    refine byContradiction fun wrong => ?_ <;> have ⟨r, p, p'⟩ := between wrong
  · exact p' (Le.of_late 0 fun i _ _ _ => order (near i).1 (p <| · a))
  · exact p (below fun _ a => Std.le_trans (Std.le_of_not_ge p') (h a))
theorem Infimum.le {α} {f : α → Real} {x} (h : Infimum f x) (a) : x ≤ f a := (h x).1 (Std.le_refl x) a

theorem square (x : Real) : 0 ≤ x * x := Semiring.pow_two x ▸ OrderedRing.sq_nonneg
theorem share {x y : Real} (p : 0 < x) (q : 0 < y) : ∃ d > 0, d * y = x :=
  ⟨x * y⁻¹, OrderedRing.mul_pos p (Field.IsOrdered.inv_pos_iff.2 q), Field.div_mul_cancel (Std.ne_of_lt q).symm⟩
theorem has_root (x : Real) : ∃ s, 0 ≤ x → 0 ≤ s ∧ s * s = x := by
  by_cases h : 0 ≤ x; rotate_left; exact ⟨0, fun k => (h k).elim⟩
  have ⟨s, inf⟩ := complete (fun y : {y : Real // 0 ≤ y ∧ x ≤ y * y} => y.1)
    ⟨x + 1, by have := square x; grind only⟩ 0 (·.2.1)
  have nonneg := (inf 0).2 (·.2.1)
  refine ⟨s, fun _ => ⟨nonneg, Std.le_antisymm (Std.not_lt.1 fun big => ?_) (Std.not_lt.1 fun small => ?_)⟩⟩
  · have pos : 0 < s := Std.lt_of_le_of_ne nonneg fun e => by rw [← e, Semiring.mul_zero] at big; grind only
    have ⟨d, _, e⟩ := @share (s * s - x) (2 * s) (by grind only) (by grind only)
    have : s ≤ s - d := inf.le ⟨s - d, by have := @scaled s d s; grind only, by have := square d; grind only⟩
    grind only
  · have ⟨d, pos, e⟩ := @share (x - s * s) (2 * s + x + 1) (by grind only) (by grind only)
    have less : d < x + 1 := by have := @OrderedRing.mul_nonneg _ _ _ _ _ _ _ d (2 * s + x); have := square s; grind only
    have := scaled less pos
    have := (inf (s + d)).2 fun ⟨y, p, q⟩ => Std.not_lt.1 fun (k : y < s + d) => by
      have := OrderedRing.mul_pos (a := s + d - y) (b := s + d + y) (by grind only) (by grind only); grind only
    grind only
def root (x : Real) : Real := choose (has_root x)
theorem root_spec (x : Real) : 0 ≤ x → 0 ≤ root x ∧ root x * root x = x := choose_spec (has_root x)
theorem root_square {s : Real} (h : 0 < s) : root (s * s) = s := by
  have ⟨_, _⟩ := root_spec _ (square s)
  rcases Field.of_mul_eq_zero (show (root (s * s) - s) * (root (s * s) + s) = 0 by grind only) with e | e <;> grind only
theorem as_square {x : Real} (h : 0 < x) : ∃ s > 0, s * s = x :=
  have ⟨p, q⟩ := root_spec x (Std.le_of_lt h)
  ⟨_, Std.lt_of_le_of_ne p fun e => by rw [← e, Semiring.mul_zero] at q; grind only, q⟩

/-- 2ᵏ (x^(1/2ᵏ) − 1), which falls to the logarithm of x. -/
def estimate (x : Real) : Nat → Real
  | 0 => x - 1
  | k + 1 => 2 * estimate (root x) k

theorem estimates (k) {x y : Real} (p : 0 < x) (q : 0 < y) :
    estimate x (k + 1) ≤ estimate x k ∧ estimate (x * y) (k + 1) ≤ estimate x k + estimate y k ∧
    (x * y = 1 → 0 ≤ estimate x k + estimate y k ∧
      2 * (estimate x (k + 1) + estimate y (k + 1)) ≤ estimate x k + estimate y k) := by
  induction k generalizing x y <;> obtain ⟨s, ps, rfl⟩ := as_square p <;> obtain ⟨t, pt, rfl⟩ := as_square q <;>
    have both := root_square (OrderedRing.mul_pos ps pt) <;>
    rw [show s * s * (t * t) = s * t * (s * t) by grind only] <;>
    have one (h : s * t * (s * t) = 1) : s * t = 1 := by
      rw [← both, h]; simpa only [Semiring.mul_one] using root_square one_pos
  case zero =>
    simp only [estimate, both, root_square ps, root_square pt]; clear both
    have a := square (s - 1); have b := square (s - t); have c := square (s + t - 2)
    refine ⟨by clear one; grind only, by clear one; grind only, fun h => ?_⟩
    have e := one h; clear one h
    rw [show (s - t) * (s - t) = s * s + t * t - 2 by grind only] at b
    rw [show (s + t - 2) * (s + t - 2) = s * s + t * t + 6 - 4 * s - 4 * t by grind only] at c
    clear e; grind only
  case succ k ih =>
    have := ih ps pt; clear ih
    simp only [estimate, both, root_square ps, root_square pt] at this ⊢; clear both; grind only
theorem falls {x : Real} (p : 0 < x) {j k} (h : j ≤ k) : estimate x k ≤ estimate x j := by
  induction h with | refl => exact Std.le_refl _ | step _ ih => exact Std.le_trans (estimates _ p p).1 ih
theorem has_log (x : Real) : ∃ l, 0 < x → Infimum (estimate x) l := by
  by_cases p : 0 < x; rotate_left; exact ⟨0, fun k => (p k).elim⟩
  have ⟨y, q, e⟩ := share one_pos p
  refine (complete (estimate x) 0 (-estimate y 0) fun k => ?_).imp fun _ h _ => h
  have := ((estimates k q p).2.2 e).1; have := falls q k.zero_le; grind only
def ln (x : Real) : Real := choose (has_log x)
theorem ln_spec {x : Real} : 0 < x → Infimum (estimate x) (ln x) := choose_spec (has_log x)
theorem ln_mul_le {x y : Real} (p : 0 < x) (q : 0 < y) : ln (x * y) ≤ ln x + ln y := by
  have each (j) : ln (x * y) - estimate x j ≤ ln y := (ln_spec q _).2 fun k => by
    have := (estimates (j + k) p q).2.1; have := (ln_spec (OrderedRing.mul_pos p q)).le (j + k + 1)
    have := falls p (j.le_add_right k); have := falls q (k.le_add_left j); grind only
  have := (ln_spec p (ln (x * y) - ln y)).2 fun j => by have := each j; grind only
  grind only
theorem ln_mul (x y : Real) (p : 0 < x) (q : 0 < y) : ln (x * y) = ln x + ln y := by
  have ⟨z, r, e⟩ := share one_pos q
  have ⟨m, inf⟩ := complete (fun k => estimate z k + estimate y k) 0 0 fun k => ((estimates k r q).2.2 e).1
  have := (inf (2 * m)).2 fun k => by have := inf.le (k + 1); have := ((estimates k r q).2.2 e).2; grind only
  have := (inf (ln z + ln y)).2 fun k => by have := (ln_spec r).le k; have := (ln_spec q).le k; grind only
  have := ln_mul_le p q; have back := ln_mul_le (OrderedRing.mul_pos p q) r
  rw [show x * y * z = x by grind only] at back; clear e; grind only
end Cauchy

open Cauchy in
theorem reals_exist : Nonempty Reals := ⟨{
  Number := Real, log := ln, log_mul := ln_mul, log_le := fun _ p => (ln_spec p).le 0,
  sqrt := root, sqrt_spec := root_spec }⟩
