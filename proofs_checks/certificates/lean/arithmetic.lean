/-- `x ÷ y` is the z with z * y = x. Lean's own x / 0 is 0, but no proof can find a value of x ÷ 0. -/
def quotient (x y : Number) : Number := @epsilon _ ⟨0⟩ fun z => y ≠ 0 ∧ z * y = x
infixl:70 " ÷ " => quotient

abbrev minimum (x y : Number) : Number := if x ≥ y then y else x
abbrev maximum (x y : Number) : Number := if x ≥ y then x else y

/-- The sum of f over a list. -/
def sum {α : Type} (f : α → Number) : List α → Number
  | [] => 0
  | a :: rest => f a + sum f rest

-- LEMMAS

/-! ## Arithmetic: the kernel expands polynomials, and works out signs. -/

open Lean.Grind (OrderedRing Semiring)

theorem quotient_eq {x y : Number} (h : y ≠ 0) : x ÷ y = x * y⁻¹ := by
  have := epsilon_spec (p := fun z => y ≠ 0 ∧ z * y = x) ⟨x * y⁻¹, by grind⟩
  unfold quotient; grind
attribute [irreducible] quotient

theorem cast_zero : ((0 : Nat) : Number) = 0 := Semiring.natCast_zero
theorem cast_succ (k : Nat) : ((k + 1 : Nat) : Number) = k + 1 := Semiring.natCast_succ k
theorem cast_nonneg (k : Nat) : (k : Number) ≥ 0 := OrderedRing.natCast_nonneg
theorem cast_pos (k : Nat) [NeZero k] : (k : Number) > 0 :=
  OrderedRing.pos_natCast_of_pos k (Nat.pos_of_neZero k)
def ofInt (k : Int) : Number := (Lean.Grind.Ring.intCast (α := Number)).intCast k
theorem ofInt_add (j k) : ofInt (j + k) = ofInt j + ofInt k := Lean.Grind.Ring.intCast_add j k
theorem ofInt_mul (j k) : ofInt (j * k) = ofInt j * ofInt k := Lean.Grind.Ring.intCast_mul j k
theorem ofInt_neg (k) : ofInt (-k) = -ofInt k := Lean.Grind.Ring.intCast_neg k
theorem ofInt_nat (k : Nat) : ofInt k = k := Lean.Grind.Ring.intCast_natCast k
theorem ofInt_zero : ofInt 0 = 0 := Lean.Grind.Ring.intCast_zero
theorem ofInt_one : ofInt 1 = 1 := Lean.Grind.Ring.intCast_one

/-- `node a b` is a + x * b, where x is the first variable, and a has only the later ones. -/
inductive Poly | const (k : Int) | node (a b : Poly)

namespace Poly
def eval (ρ : Nat → Number) : Poly → Nat → Number
  | const k, _ => ofInt k
  | node a b, i => eval ρ a (i + 1) + ρ i * eval ρ b i

-- The kernel runs a recursor much faster than a definition by cases.
noncomputable def add (p : Poly) : Poly → Poly :=
  p.rec (fun j q => q.rec (fun k => const (j.add k)) fun _ d c' _ => node c' d)
    fun _ b a' b' q => q.rec (fun k => node (a' (const k)) b) fun c d _ _ => node (a' c) (b' d)
noncomputable def scale (j : Int) (q : Poly) : Poly :=
  (j.beq' 0).rec ((j.beq' 1).rec (q.rec (fun k => const (j.mul k)) fun _ _ c d => node c d) q) (const 0)
noncomputable def mul (p : Poly) : Poly → Poly :=
  p.rec scale fun a b a' b' q => q.rec (fun k => scale k (node a b)) fun _ _ _ _ =>
    add (q.rec (fun k => node (a' (const k)) (const 0)) fun c _ _ d' => node (a' c) d')
      (node (const 0) (b' q))
noncomputable def pow (p : Poly) (k : Nat) : Poly := k.rec (const 1) fun _ q => mul q p
noncomputable def var (i : Nat) : Poly := i.rec (node (const 0) (const 1)) fun _ p => node p (const 0)
noncomputable def isZero (p : Poly) : Bool := p.rec (·.beq' 0) fun _ _ a b => a.and' b
/-- The quotient by the square of variable i. Terms that have cancelled are dropped, or they would
multiply with each root. -/
noncomputable def high (i : Nat) : Poly → Poly :=
  i.rec (fun | node _ (node _ d) => d | _ => const 0) fun _ later p =>
    p.rec (fun _ => const 0) fun a _ _ b => (isZero b).rec (node (later a) b)
      ((isZero (later a)).rec (node (later a) (const 0)) (const 0))
/-- Takes away multiples of a rule x² − …, until no square of the variable x is left. -/
noncomputable def reduce (i : Nat) (rule : Poly) (fuel : Nat) : Poly → Poly :=
  fuel.rec id fun _ again p => (high i p).isZero.rec (again (p.add (mul (scale (-1) rule) (high i p)))) p

variable (ρ : Nat → Number)
theorem eval_add (p q i) : eval ρ (add p q) i = eval ρ p i + eval ρ q i := by
  induction p generalizing q i with
  | const j => induction q generalizing i with
    | const k => exact ofInt_add j k
    | node c d ih => show eval ρ (node (add (const j) c) d) i = _; grind [eval]
  | node a b iha ihb => cases q with
    | const k => show eval ρ (node (add a (const k)) b) i = _; grind [eval]
    | node c d => show eval ρ (node (add a c) (add b d)) i = _; grind [eval]
theorem eval_scale (j q i) : eval ρ (scale j q) i = ofInt j * eval ρ q i := by
  unfold scale
  cases h0 : j.beq' 0
  · cases h1 : j.beq' 1
    · induction q generalizing i with
      | const k => exact ofInt_mul j k
      | node c d ihc ihd => simp only [eval] at *; rw [ihc, ihd]; grind
    · simp only [Int.beq'_eq] at h1; simp only [h1, ofInt_one]; grind
  · simp only [Int.beq'_eq] at h0; simp only [h0, eval, ofInt_zero]; grind
theorem eval_mul (p q i) : eval ρ (mul p q) i = eval ρ p i * eval ρ q i := by
  induction p generalizing q i with
  | const j => exact eval_scale ρ j q i
  | node a b iha ihb =>
    have lifted (q : Poly) : eval ρ (q.rec (fun k => node (mul a (const k)) (const 0))
        fun c _ _ d' => node (mul a c) d') i = eval ρ a (i + 1) * eval ρ q i := by
      induction q <;> simp only [eval, ofInt_zero, *] <;> grind
    cases q with
    | const k => exact (eval_scale ρ k (node a b) i).trans (Lean.Grind.CommSemiring.mul_comm _ _)
    | node c d =>
      have (r) (h : eval ρ r i = eval ρ a (i + 1) * eval ρ (node c d) i) :=
        h ▸ eval_add ρ r (node (const 0) (mul b (node c d))) i
      refine (this _ (lifted (node c d))).trans ?_
      simp only [eval, ihb, ofInt_zero]; grind
theorem eval_pow (p k i) : eval ρ (pow p k) i = eval ρ p i ^ k := by
  induction k with
  | zero => exact ofInt_one.trans (Semiring.pow_zero _).symm
  | succ k ih => exact (eval_mul ρ (pow p k) p i).trans (ih ▸ (Semiring.pow_succ _ k).symm)
theorem eval_var (j i) : eval ρ (var j) i = ρ (i + j) := by
  induction j generalizing i with
  | zero => show eval ρ (node (const 0) (const 1)) i = _; simp only [eval, ofInt_zero, ofInt_one]; grind
  | succ j ih => show eval ρ (node (var j) (const 0)) i = _; simp only [eval, ih, ofInt_zero]; grind
theorem eval_zero (p i) (h : isZero p) : eval ρ p i = 0 := by
  induction p generalizing i with
  | const k => exact (Int.beq'_eq k 0 ▸ h : k = 0) ▸ ofInt_zero
  | node a b iha ihb => have : (isZero a).and' (isZero b) := h; simp at this; grind [eval]
theorem eval_reduce {i rule} (h : eval ρ rule 0 = 0) (fuel p) : eval ρ (reduce i rule fuel p) 0 = eval ρ p 0 := by
  induction fuel generalizing p with
  | zero => rfl
  | succ fuel ih =>
    show eval ρ ((high i p).isZero.rec (reduce i rule fuel _) p) 0 = _
    cases (high i p).isZero <;>
      simp only [ih, eval_add, eval_mul, eval_scale, h, Semiring.mul_zero, Semiring.zero_mul, Semiring.add_zero]
end Poly

/-- A set of signs. -/
structure Signs where (neg zero pos : Bool)

namespace Signs
def lt : Signs := ⟨true, false, false⟩
def le : Signs := ⟨true, true, false⟩
def eq : Signs := ⟨false, true, false⟩
def ne : Signs := ⟨true, false, true⟩
def ge : Signs := ⟨false, true, true⟩
def gt : Signs := ⟨false, false, true⟩
def any : Signs := ⟨true, true, true⟩
def none : Signs := ⟨false, false, false⟩
def not (s : Signs) : Signs := ⟨!s.neg, !s.zero, !s.pos⟩
def both (s t : Signs) : Signs := ⟨s.neg && t.neg, s.zero && t.zero, s.pos && t.pos⟩
def within (s t : Signs) : Bool := (!s.neg || t.neg) && (!s.zero || t.zero) && (!s.pos || t.pos)
def flip (s : Signs) : Signs := ⟨s.pos, s.zero, s.neg⟩
def add (s t : Signs) : Signs :=
  ⟨s.neg || t.neg, s.zero && t.zero || s.neg && t.pos || s.pos && t.neg, s.pos || t.pos⟩
def mul (s t : Signs) : Signs :=
  ⟨s.neg && t.pos || s.pos && t.neg, s.zero || t.zero, s.neg && t.neg || s.pos && t.pos⟩
def pow (s : Signs) : Nat → Signs
  | 0 => gt
  | 1 => s
  | k + 2 => mul (pow s k) ⟨false, s.zero, s.neg || s.pos⟩
end Signs

/-- x has one of these signs. -/
inductive Sign (x : Number) (s : Signs) : Prop
  | neg : x < 0 → s.neg → Sign x s
  | zero : x = 0 → s.zero → Sign x s
  | pos : 0 < x → s.pos → Sign x s

section
variable {x y : Number} {s t : Signs}
theorem Sign.any (x : Number) : Sign x .any := by
  obtain h | h | h : x < 0 ∨ x = 0 ∨ 0 < x := by grind only
  · exact .neg h rfl
  · exact .zero h rfl
  · exact .pos h rfl
theorem Sign.split (x : Number) (s : Signs) : Sign x s ∨ Sign x s.not := by
  rcases Sign.any x with h | h | h
  · exact (s.neg.eq_false_or_eq_true).imp (.neg h) fun e => .neg h (by simp [Signs.not, e])
  · exact (s.zero.eq_false_or_eq_true).imp (.zero h) fun e => .zero h (by simp [Signs.not, e])
  · exact (s.pos.eq_false_or_eq_true).imp (.pos h) fun e => .pos h (by simp [Signs.not, e])
theorem Sign.both (a : Sign x s) (b : Sign x t) : Sign x (s.both t) := by
  have : ¬ (x < 0 ∧ x = 0 ∨ x < 0 ∧ 0 < x ∨ x = 0 ∧ 0 < x) := by grind only
  rcases a with ⟨a, p⟩ | ⟨a, p⟩ | ⟨a, p⟩ <;> rcases b with ⟨b, q⟩ | ⟨b, q⟩ | ⟨b, q⟩ <;> first
    | exact .neg a (Bool.and_eq_true_iff.2 ⟨p, q⟩) | exact .zero a (Bool.and_eq_true_iff.2 ⟨p, q⟩)
    | exact .pos a (Bool.and_eq_true_iff.2 ⟨p, q⟩)
    | simp only [eq_true a, eq_true b, and_self, or_true, true_or, not_true] at this
theorem Sign.iff : Sign x s ↔ x < 0 ∧ s.neg ∨ x = 0 ∧ s.zero ∨ 0 < x ∧ s.pos :=
  ⟨by rintro (h | h | h) <;> simp only [*, and_self, or_true, true_or],
    by rintro (h | h | h); exact .neg h.1 h.2; exact .zero h.1 h.2; exact .pos h.1 h.2⟩
theorem lt_iff : x < y ↔ Sign (x - y) .lt := by simp only [Sign.iff, Signs.lt]; grind only
theorem le_iff : x ≤ y ↔ Sign (x - y) .le := by simp only [Sign.iff, Signs.le]; grind only
theorem eq_iff : x = y ↔ Sign (x - y) .eq := by simp only [Sign.iff, Signs.eq]; grind only
theorem ne_iff : x ≠ y ↔ Sign (x - y) .ne := by simp only [Sign.iff, Signs.ne]; grind only
theorem ge_iff : x ≥ y ↔ Sign (x - y) .ge := by simp only [Sign.iff, Signs.ge]; grind only
theorem gt_iff : x > y ↔ Sign (x - y) .gt := by simp only [Sign.iff, Signs.gt]; grind only

theorem Sign.not (h : Sign x s.not) : ¬ Sign x s := fun k => by
  simpa [Sign.iff, Signs.both, Signs.not] using h.both k
theorem Sign.mono (h : Sign x s) (w : s.within t) : Sign x t := by
  rcases h with ⟨h, p⟩ | ⟨h, p⟩ | ⟨h, p⟩ <;> simp [Signs.within, p] at w
  · exact .neg h w.1.1
  · exact .zero h w.1.2
  · exact .pos h w.2
theorem Sign.flip (h : Sign x s) : Sign (-x) s.flip := by
  simp only [Sign.iff, Signs.flip] at *; grind only
theorem Sign.add (a : Sign x s) (b : Sign y t) : Sign (x + y) (s.add t) := by
  rcases a with ⟨a, p⟩ | ⟨rfl, p⟩ | ⟨a, p⟩ <;> rcases b with ⟨b, q⟩ | ⟨rfl, q⟩ | ⟨b, q⟩
  case neg.pos | pos.neg => exact (Sign.any _).mono (by simp [Signs.add, Signs.within, p, q])
  case neg.neg | neg.zero | zero.neg => exact .neg (by grind only) (by simp [Signs.add, p, q])
  case zero.zero => exact .zero (Semiring.add_zero _) (by simp [Signs.add, p, q])
  all_goals exact .pos (by grind only) (by simp [Signs.add, p, q])
theorem Sign.mul (a : Sign x s) (b : Sign y t) : Sign (x * y) (s.mul t) := by
  rcases a with ⟨a, p⟩ | ⟨rfl, p⟩ | ⟨a, p⟩ <;> rcases b with ⟨b, q⟩ | ⟨rfl, q⟩ | ⟨b, q⟩
  case neg.neg => exact .pos (OrderedRing.mul_pos_of_neg_of_neg a b) (by simp [Signs.mul, p, q])
  case neg.pos => exact .neg (OrderedRing.mul_neg_of_neg_of_pos a b) (by simp [Signs.mul, p, q])
  case pos.neg => exact .neg (OrderedRing.mul_neg_of_pos_of_neg a b) (by simp [Signs.mul, p, q])
  case pos.pos => exact .pos (OrderedRing.mul_pos a b) (by simp [Signs.mul, p, q])
  all_goals exact .zero (by simp only [Semiring.mul_zero, Semiring.zero_mul]) (by simp [Signs.mul, p, q])
theorem Sign.pow (a : Sign x s) (k) : Sign (x ^ k) (s.pow k) := by
  have square : Sign (x * x) ⟨false, s.zero, s.neg || s.pos⟩ := by
    rcases a with ⟨a, p⟩ | ⟨rfl, p⟩ | ⟨a, p⟩
    · exact .pos (OrderedRing.mul_pos_of_neg_of_neg a a) (by simp [p])
    · exact .zero (Semiring.mul_zero _) p
    · exact .pos (OrderedRing.mul_pos a a) (by simp [p])
  induction k using Signs.pow.induct with
  | case1 => exact (Semiring.pow_zero x).symm ▸ .pos OrderedRing.zero_lt_one rfl
  | case2 => exact (Semiring.pow_one x).symm ▸ a
  | case3 k ih => rw [Semiring.pow_succ, Semiring.pow_succ, Semiring.mul_assoc]; exact ih.mul square
end

/-- A formula in numbered atoms. -/
inductive Ex
  | num (k : Nat) | var (i : Nat) | neg (a : Ex) | add (a b : Ex) | sub (a b : Ex) | mul (a b : Ex)
  | div (a b : Ex) | pow (a : Ex) (k : Nat)

/-- The formula has this value, and divides by no 0. -/
inductive Is (ρ : Nat → Number) : Number → Ex → Prop
  | cast (k : Nat) : Is ρ k (.num k)
  | var (i) : Is ρ (ρ i) (.var i)
  | neg {x a} : Is ρ x a → Is ρ (-x) (.neg a)
  | add {x y a b} : Is ρ x a → Is ρ y b → Is ρ (x + y) (.add a b)
  | sub {x y a b} : Is ρ x a → Is ρ y b → Is ρ (x - y) (.sub a b)
  | mul {x y a b} : Is ρ x a → Is ρ y b → Is ρ (x * y) (.mul a b)
  | div {x y a b} : Is ρ x a → Is ρ y b → y ≠ 0 → Is ρ (x ÷ y) (.div a b)
  | pow {x a} (k : Nat) : Is ρ x a → Is ρ (x ^ k) (.pow a k)

/-- The formula has a value with one of these signs. -/
def Has (ρ : Nat → Number) (e : Ex) (s : Signs) : Prop := ∃ x, Is ρ x e ∧ Sign x s

namespace Ex
/-- The numerator and the denominator. -/
noncomputable def fraction (e : Ex) : Poly × Poly :=
  e.rec (fun k => (.const k, .const 1)) (fun i => (.var i, .const 1))
    (fun _ a => (a.1.scale (-1), a.2))
    (fun _ _ a b => ((b.2.mul a.1).add (a.2.mul b.1), a.2.mul b.2))
    (fun _ _ a b => ((b.2.mul a.1).add ((a.2.mul b.1).scale (-1)), a.2.mul b.2))
    (fun _ _ a b => (a.1.mul b.1, a.2.mul b.2))
    (fun _ _ a b => (b.2.mul a.1, a.2.mul b.1))
    (fun _ k a => (a.1.pow k, a.2.pow k))
noncomputable def subst (σ : Nat → Ex) (e : Ex) : Ex :=
  e.rec num σ (fun _ => neg) (fun _ _ => add) (fun _ _ => sub) (fun _ _ => mul) (fun _ _ => div)
    fun _ k a => pow a k
/-- The signs that follow from those of the atoms, unless a divisor may be 0. -/
noncomputable def signs (σ : Nat → Signs) (e : Ex) : Option Signs :=
  e.rec (fun k => some (bif k.beq 0 then .eq else .gt)) (fun i => some (σ i))
    (fun _ a => a.map .flip)
    (fun _ _ a b => a.bind fun s => b.map s.add) (fun _ _ a b => a.bind fun s => b.map (s.add ·.flip))
    (fun _ _ a b => a.bind fun s => b.map s.mul)
    (fun _ _ a b => a.bind fun s => b.bind fun t => bif t.zero then none else some (s.mul t))
    fun _ k a => a.map (·.pow k)
end Ex

section
variable {ρ : Nat → Number} {x y : Number} {a b e : Ex} {s t : Signs}

theorem Is.congr (h : x = y) (is : Is ρ y e) : Is ρ x e := h ▸ is
theorem Is.num (k : Nat) : Is ρ (@OfNat.ofNat Number k (Semiring.ofNat k)) (.num k) :=
  .congr (Semiring.ofNat_eq_natCast k) (.cast k)
theorem Is.atom {i} (h : ρ i = x) : Is ρ x (.var i) := h ▸ .var i
theorem then_value {α} {c : Prop} {_ : Decidable c} {x y : α} (h : c) : ite c x y = x := if_pos h
theorem else_value {α} {c : Prop} {_ : Decidable c} {x y : α} (h : ¬ c) : ite c x y = y := if_neg h

theorem Is.fraction (h : Is ρ x e) :
    e.fraction.2.eval ρ 0 ≠ 0 ∧ e.fraction.1.eval ρ 0 = x * e.fraction.2.eval ρ 0 := by
  have nonzero {x y : Number} (a : x ≠ 0) (b : y ≠ 0) : x * y ≠ 0 :=
    fun h => (Lean.Grind.Field.of_mul_eq_zero h).elim a b
  induction h <;> simp only [Ex.fraction, Poly.eval_add, Poly.eval_mul, Poly.eval_scale, Poly.eval_pow,
    Poly.eval_var, Poly.eval, ofInt_neg, ofInt_one, ofInt_nat, Nat.zero_add] at *
  case div h a b => rw [quotient_eq h, a.2, b.2]; exact ⟨nonzero a.1 (nonzero h b.1), by grind only⟩
  case pow k _ a =>
    rw [a.2, Lean.Grind.CommSemiring.mul_pow]
    exact ⟨fun h => a.1 (Lean.Grind.Field.of_pow_eq_zero _ k h), rfl⟩
  case add a b | sub a b | mul a b => rw [a.2, b.2]; exact ⟨nonzero a.1 b.1, by grind only⟩
  all_goals grind only

theorem Is.unique (p : Is ρ x e) (q : Is ρ y e) : x = y := by
  have := p.fraction; have := q.fraction; grind only

theorem Ex.has_signs {σ : Nat → Ex} {τ} (h : ∀ i, Has ρ (σ i) (τ i)) (e : Ex) :
    ∀ s, e.signs τ = some s → Has ρ (e.subst σ) s := by
  induction e <;> intro s known <;> simp only [Ex.signs, Option.bind_eq_some_iff,
    Option.map_eq_some_iff, Option.some.injEq] at *
  case num k =>
    refine ⟨_, .cast k, known ▸ ?_⟩
    cases k with
    | zero => exact .zero cast_zero rfl
    | succ k => exact .pos (cast_pos (k + 1)) rfl
  case var i => exact known ▸ h i
  case neg a => obtain ⟨_, u, rfl⟩ := known; have ⟨_, p, q⟩ := a _ u; exact ⟨_, p.neg, q.flip⟩
  case pow k a => obtain ⟨_, u, rfl⟩ := known; have ⟨_, p, q⟩ := a _ u; exact ⟨_, p.pow k, q.pow k⟩
  all_goals
    rename_i a b; obtain ⟨_, u, t, v, known⟩ := known
    have ⟨x, p, q⟩ := a _ u; have ⟨y, p', q'⟩ := b _ v
  · exact ⟨_, p.add p', known ▸ q.add q'⟩
  · exact ⟨_, p.sub p', known ▸ Lean.Grind.Ring.sub_eq_add_neg x y ▸ q.add q'.flip⟩
  · exact ⟨_, p.mul p', known ▸ q.mul q'⟩
  · cases zero : t.zero <;> simp [zero] at known
    have nonzero : y ≠ 0 := by grind only [Sign.iff]
    refine ⟨_, p.div p' nonzero, known ▸ quotient_eq nonzero ▸ q.mul ?_⟩
    simpa only [Sign.iff, Lean.Grind.Field.IsOrdered.inv_pos_iff, Lean.Grind.Field.IsOrdered.inv_neg_iff,
      Lean.Grind.Field.inv_eq_zero_iff] using q'

/-- Some formulas, each with its signs. -/
inductive Facts (ρ : Nat → Number) : List (Ex × Signs) → Prop
  | nil : Facts ρ []
  | cons {e s rest} : Has ρ e s → Facts ρ rest → Facts ρ ((e, s) :: rest)

def fact (facts : List (Ex × Signs)) (i : Nat) : Ex × Signs := facts.getD i (.num 0, .any)

/-- A fact that gives the square of an atom, as of a root, is used to rewrite that square. -/
noncomputable def reduced (facts : List (Ex × Signs)) : Poly → Poly :=
  facts.rec id fun fact _ rest p => match fact with
    | (.sub (.pow (.var i) 2) e, ⟨false, true, false⟩) =>
      rest (Poly.reduce i (Ex.sub (.pow (.var i) 2) e).fraction.1 64 p)
    | _ => rest p

theorem Facts.eval_reduced {facts} (h : Facts ρ facts) (p) : (reduced facts p).eval ρ 0 = p.eval ρ 0 := by
  induction h generalizing p with
  | nil => rfl
  | cons first _ ih =>
    simp only [reduced] at *; split <;> rw [ih]
    next same =>
      cases same; have ⟨x, is, zero⟩ := first
      refine Poly.eval_reduce ρ ?_ _ _
      rw [is.fraction.2, show x = 0 by simpa [Sign.iff] using zero, Semiring.zero_mul]

/-- The formula `how`, whose atoms are the facts, has one of the signs s, and expands to e. -/
noncomputable def shows (facts : List (Ex × Signs)) (how e : Ex) (s : Signs) : Bool :=
  (how.signs fun i => (fact facts i).2).any (·.within s) &&
    (reduced facts (Ex.sub (how.subst fun i => (fact facts i).1) e).fraction.1).isZero

theorem Is.sign {facts} (is : Is ρ x e) (h : Facts ρ facts) (how) (ok : shows facts how e s) : Sign x s := by
  have each (i) : Has ρ (fact facts i).1 (fact facts i).2 := by
    clear ok
    induction h generalizing i with
    | nil => exact ⟨_, .cast 0, .any _⟩
    | cons first _ ih => cases i; exact first; exact ih _
  simp only [shows, Bool.and_eq_true, Option.any_eq_true] at ok
  have ⟨⟨t, known, within⟩, same⟩ := ok
  have ⟨y, p, q⟩ := Ex.has_signs each how t known
  have ⟨nonzero, product⟩ := (p.sub is).fraction
  rw [← h.eval_reduced, Poly.eval_zero ρ _ 0 same] at product
  have := (Lean.Grind.Field.of_mul_eq_zero product.symm).resolve_right nonzero
  exact Lean.Grind.AddCommGroup.sub_eq_zero_iff.1 this ▸ q.mono within

theorem Has.any (e : Ex) (ok : (e.signs fun _ => .any).isSome) : Has ρ e .any := by
  have ⟨s, known⟩ := Option.isSome_iff_exists.1 ok
  have ⟨x, is, _⟩ := Ex.has_signs (ρ := ρ) (σ := .var) (fun i => ⟨_, .var i, .any _⟩) e s known
  have same : e.subst .var = e := by clear ok known is; induction e <;> simp_all [Ex.subst]
  exact ⟨x, same ▸ is, .any x⟩
theorem Has.of (sign : Sign x s) (is : Is ρ x e) : Has ρ e s := ⟨x, is, sign⟩
theorem Has.one (ρ) : Has ρ (.num 1) .gt := .of (.pos (cast_pos 1) rfl) (.cast 1)
theorem Has.atom {i} (h : ρ i = x) (sign : Sign (x - 0) s) : Has ρ (.var i) s :=
  .of ((show x - 0 = x by grind only) ▸ sign) (.atom h)
theorem Has.derive {facts} (h : Facts ρ facts) (how)
    (ok : (e.signs fun _ => .any).isSome && shows facts how e s) : Has ρ e s :=
  have ok := Bool.and_eq_true_iff.1 ok
  have ⟨x, is, _⟩ := Has.any (ρ := ρ) e ok.1
  ⟨x, is, is.sign h how ok.2⟩
theorem Has.both (p : Has ρ e s) (q : Has ρ e t) : Has ρ e (s.both t) := by
  have ⟨x, p, p'⟩ := p; have ⟨y, q, q'⟩ := q; cases p.unique q
  exact ⟨x, p, p'.both q'⟩
theorem Has.cases (e : Ex) (s : Signs) (ok : (e.signs fun _ => .any).isSome) :
    Has ρ e s ∨ Has ρ e s.not := by
  have ⟨x, is, _⟩ := Has.any (ρ := ρ) e ok
  exact (Sign.split x s).imp (.of · is) (.of · is)
theorem Has.absurd (h : Has ρ e .none) : False := by
  have ⟨x, _, h⟩ := h; simp [Sign.iff, Signs.none] at h
theorem Facts.absurd {facts} (h : Facts ρ facts) (how) (ok : shows facts how (.num 0) .ne) : False := by
  exact Sign.not (s := .eq) ((Is.cast (ρ := ρ) 0).sign h how ok) (.zero cast_zero rfl)

theorem Has.factor (h : Has ρ e s) (b : Ex)
    (ok : (a.signs fun _ => .any).isSome && (b.signs fun _ => .any).isSome &&
      shows [(a, .eq), (b, .any), (e, s)] (.sub (.var 2) (.mul (.var 0) (.var 1))) (.num 0) .ne) : Has ρ a .ne := by
  simp only [Bool.and_eq_true] at ok
  exact (Has.cases a .eq ok.1.1).resolve_left fun zero =>
    Facts.absurd (.cons zero (.cons (.any b ok.1.2) (.cons h .nil))) _ ok.2

/-- An atom has turned out to be a formula in others. -/
theorem Has.replace {i} (h : Has ρ e s) (atom : ρ i = y) (is : Is ρ y a) :
    Has ρ (e.subst fun j => bif j.beq i then a else .var j) s := by
  have ⟨x, old, sign⟩ := h
  refine ⟨x, ?_, sign⟩; clear sign h
  induction old with
  | var j =>
    show Is ρ _ (bif j.beq i then a else .var j)
    cases e : j.beq i; exact .var j; exact Nat.eq_of_beq_eq_true e ▸ atom ▸ is
  | _ => constructor <;> assumption
end

section
variable {a b c : Prop} {_ : Decidable c}
theorem neither (p : ¬ a) (q : ¬ b) : ¬ (a ∨ b) := fun h => h.elim p q
theorem implies (h : ¬ a ∨ b) : a → b := h.neg_resolve_left
theorem either (h : a → b) : ¬ a ∨ b := (em a).symm.imp id h
theorem by_lemma (p : a) (h : ¬ a ∨ b) : b := h.neg_resolve_left p
theorem then_holds (h : c) (p : a) : if c then a else b := by simp [*]
theorem else_holds (h : ¬ c) (p : b) : if c then a else b := by simp [*]
theorem then_fails (h : c) (p : ¬ a) : ¬ if c then a else b := by simp [*]
theorem else_fails (h : ¬ c) (p : ¬ b) : ¬ if c then a else b := by simp [*]
end

/-- x is a whole number. -/
def Whole (x : Number) : Prop := ∃ k, x = ofInt k
theorem Whole.cast_of (x : Number) {k : Nat} (h : x = k) : Whole x := ⟨k, h.trans (ofInt_nat k).symm⟩
theorem Whole.num (k : Nat) : Whole (@OfNat.ofNat Number k (Semiring.ofNat k)) :=
  ⟨k, (Semiring.ofNat_eq_natCast k).trans (ofInt_nat k).symm⟩
theorem Whole.neg {x} : Whole x → Whole (-x) | ⟨j, p⟩ => ⟨-j, by rw [p, ofInt_neg]⟩
theorem Whole.add {x y} : Whole x → Whole y → Whole (x + y)
  | ⟨j, p⟩, ⟨k, q⟩ => ⟨j + k, by rw [p, q, ofInt_add]⟩
theorem Whole.mul {x y} : Whole x → Whole y → Whole (x * y)
  | ⟨j, p⟩, ⟨k, q⟩ => ⟨j * k, by rw [p, q, ofInt_mul]⟩
theorem Whole.congr {x y} (h : Whole y) (e : x = y) : Whole x := e ▸ h

theorem Fact.whole (x : Number) (h : Whole x ∧ x > 0) : x ≥ 1 := by
  obtain ⟨⟨k, rfl⟩, pos⟩ := h
  obtain ⟨k, rfl | rfl⟩ := k.eq_nat_or_neg
  · rw [ofInt_nat] at *
    cases k with
    | zero => rw [cast_zero] at pos; grind only
    | succ k => have := cast_nonneg k; rw [cast_succ]; grind only
  · have := cast_nonneg k; rw [ofInt_neg, ofInt_nat] at pos; grind only

theorem Fact.heron (x y z c : Number)
    (h : y ≥ 0 ∧ z ≥ 0 ∧ c ≥ 0 ∧ (x ^ 2 - y ^ 2 - z ^ 2) ^ 2 + (c * x ^ 2 - 4) * y ^ 2 * z ^ 2 ≤ 0) : x ≤ y + z := by
  refine Std.not_lt.1 fun far => ?_
  have area : 0 < (x - y - z) * (x + y + z) * ((x - y + z) * (x + y - z)) := by
    refine OrderedRing.mul_pos (OrderedRing.mul_pos ?_ ?_) (OrderedRing.mul_pos ?_ ?_) <;>
      (have := h.1; have := h.2.1; clear h; grind only)
  have := OrderedRing.mul_nonneg h.2.2.1 (OrderedRing.sq_nonneg (a := x * y * z))
  grind only

section
variable {α β : Type} {f g : α → Number} (l : List α)
theorem sum_le (h : ∀ a, f a ≤ g a) : sum f l ≤ sum g l := by induction l <;> grind [sum]
theorem sum_congr (h : ∀ a, f a = g a) : sum f l = sum g l := by rw [funext h]
theorem sum_add : sum (fun a => f a + g a) l = sum f l + sum g l := by induction l <;> grind [sum]
theorem sum_sub : sum (fun a => f a - g a) l = sum f l - sum g l := by induction l <;> grind [sum]
theorem sum_mul (c) : sum (fun a => f a * c) l = sum f l * c := by induction l <;> grind [sum]
theorem sum_const (c : Number) : sum (fun _ => c) l = l.length * c := by
  induction l <;> simp only [sum, List.length, cast_zero, cast_succ] <;> grind only
theorem sum_zero : sum (fun _ => 0) l = 0 := by rw [sum_const]; grind only
theorem sum_nonneg (h : ∀ a, 0 ≤ f a) : 0 ≤ sum f l := sum_zero l ▸ sum_le l h
theorem le_sum (h : ∀ a, 0 ≤ f a) (a) (m : a ∈ l) : f a ≤ sum f l := by
  induction l with | nil => cases m | cons b l ih => have := sum_nonneg l h; grind [sum]
theorem sum_lt (h : ∀ a, f a ≤ g a) (a) (m : a ∈ l) (less : f a < g a) : sum f l < sum g l := by
  have := le_sum (f := fun a => g a - f a) l (by grind) a m; rw [sum_sub] at this; grind only
theorem sum_swap (F : α → β → Number) (m : List β) :
    sum (fun a => sum (F a) m) l = sum (fun b => sum (F · b) l) m := by
  induction l with | nil => simp only [sum, sum_zero] | cons a l ih => simp only [sum, ih, sum_add]
end
