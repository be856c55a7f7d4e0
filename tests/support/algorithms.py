"""A model and PlusCal algorithms that several tests use."""

LAMPS = """
sig Lamp {}
var sig Lit in Lamp {}
pred init { no Lit }
pred light[l: Lamp] { l not in Lit and Lit' = Lit + l }
pred blackout { Lit = Lamp and no Lit' }
pred step { blackout or some l: Lamp | light[l] }
pred dim { #Lit < 3 }
pred known { Lit in Lamp }
pred dark[l: Lamp] { l not in Lit }
assert staysDim { always dim }
"""

TICKETS = r"""
--algorithm Tickets
variables sold = 0;
process Clerk \in 1..N
variable seen;
begin
  look:  seen := sold;
  write: sold := seen + 1;
end process;
end algorithm;

AllCounted == (\A c \in ProcSet : pc[c] = "Done") => sold = N
"""

PETERSON = r"""
--algorithm Peterson {
  variables wants = [p \in 0..1 |-> FALSE], yields = 0;
  fair process (Thread \in 0..1) {
    idle: while (TRUE) {
      raise: wants[self] := TRUE;
      give:  yields := self;
      wait:  await ~wants[1 - self] \/ yields # self;
      work:  wants[self] := FALSE;
    }
  }
}
Mutex == ~(pc[0] = "work" /\ pc[1] = "work")
"""

PHILOSOPHERS = r"""
--algorithm Philosophers
variables taken = {};
define
  Left(p) == p
  Right(p) == (p % N) + 1
end define;
macro take(fork) begin
  await fork \notin taken;
  taken := taken \cup {fork};
end macro;
process Diner \in 1..N
begin
  left:  take(Left(self));
  right: take(Right(self));
  eat:   taken := taken \ {Left(self), Right(self)};
         goto left;
end process;
end algorithm;
"""

BUFFER = r"""
---- MODULE Buffer ----
EXTENDS Naturals
CONSTANT Size
ASSUME Size > 0
(* A ring of slots. (* Comments nest. *) *)
(* --algorithm Buffer
variables slots = [i \in 0..Size-1 |-> "free"], head = 0, used = 0;
process Producer \in {"p", "q"}
begin
  put: while TRUE do
    await used < Size;
    assert slots[(head + used) % Size] = "free";
    slots[(head + used) % Size] := self || used := used + 1;
  end while;
end process;
process Consumer = "c"
begin
  get: while TRUE do
    await used > 0;
    slots[head] := "free";
    head := (head + 1) % Size;
    used := used - 1;
  end while;
end process;
end algorithm; *)
\* BEGIN TRANSLATION
VARIABLES slots, head, used
\* END TRANSLATION
TypeOK == /\ slots \in [0..Size-1 -> {"free", "p", "q"}]
          /\ used \in 0..Size
Counted == used = Cardinality({i \in DOMAIN slots : slots[i] /= "free"})
====
"""

EXAMPLES = [(TICKETS, "N=2"), (PETERSON, ""), (PHILOSOPHERS, "N=3"), (BUFFER, "Size=2")]
