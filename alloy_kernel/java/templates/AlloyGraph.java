import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A model's states up to a renaming of atoms, and what each call may do in each. It is read from
 * lines like these:
 *
 * <pre>
 * line 7 held | cache.als, line 7: Held' = Held + k    a line of the model, and what it sets
 * setup 0                                              one value of what is static
 *   key = Key$0 + Key$1
 *   start[] =&gt; 0                                     its initial states
 * state 0
 *   held = none
 *   put[Key$1] =&gt; 1 Key$0:Key$1 Key$1:Key$0 | 0 # 7  state 1 with two atoms swapped, or state 0
 *   get[Key$1] =&gt; refused # 9                        by the guard on line 9
 * </pre>
 */
final class AlloyGraph {
  static final Call START = Call.parse("start[]");

  final List<State> setups = new ArrayList<>();
  final List<State> states = new ArrayList<>();
  final Map<String, Line> lines = new HashMap<>();
  boolean hasRefusals;
  boolean hasChoices;

  static final class Line {
    final String text;
    final Set<String> sets;

    Line(String text, Set<String> sets) {
      this.text = text;
      this.sets = sets;
    }
  }

  static final class State {
    final Map<String, AlloyValues> values = new LinkedHashMap<>();
    final Map<Call, Offer> offers = new LinkedHashMap<>();
  }

  /** What the model says of one call in one state. */
  static final class Offer {
    final Call call;
    final boolean isRefused;
    final List<Outcome> outcomes = new ArrayList<>();
    final List<String> lines;

    Offer(Call call, boolean isRefused, List<String> lines) {
      this.call = call;
      this.isRefused = isRefused;
      this.lines = lines;
    }
  }

  static final class Outcome {
    final Offer offer;
    final int state;
    /** From the names in that state to those in the state before. */
    final Map<String, String> renaming = new HashMap<>();

    Outcome(Offer offer, int state) {
      this.offer = offer;
      this.state = state;
    }
  }

  static final class Call {
    final String action;
    final Map<Integer, AlloyValues> arguments = new LinkedHashMap<>();

    private Call(String action) {
      this.action = action;
    }

    static Call parse(String text) {
      int bracket = text.indexOf('[');
      Call call = new Call(AlloyValues.unescape(text.substring(0, bracket)));
      String inside = text.substring(bracket + 1, text.length() - 1);
      for (String argument : inside.isEmpty() ? new String[0] : inside.split(", ")) {
        call.arguments.put(call.arguments.size(), AlloyValues.parse(argument));
      }
      return call;
    }

    Call renamed(Map<String, String> names) {
      Call call = new Call(action);
      arguments.forEach((index, value) -> call.arguments.put(index, value.renamed(names)));
      return call;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Call
          && action.equals(((Call) other).action)
          && arguments.equals(((Call) other).arguments);
    }

    @Override
    public int hashCode() {
      return Objects.hash(action, List.copyOf(arguments.values()));
    }

    @Override
    public String toString() {
      return arguments.values().stream()
          .map(AlloyValues::toString)
          .collect(Collectors.joining(", ", action + "(", ")"));
    }
  }

  /** A listed state, with its atoms called as the driver knows them. */
  static final class Place {
    final State state;
    final Map<String, AlloyValues> values = new LinkedHashMap<>();
    private final Map<String, String> toDriver;
    private final Map<String, String> fromDriver = new HashMap<>();

    Place(State state, Map<String, String> toDriver) {
      this.state = state;
      this.toDriver = toDriver;
      toDriver.forEach((own, drivers) -> fromDriver.put(drivers, own));
      state.values.forEach((name, value) -> values.put(name, value.renamed(toDriver)));
    }

    /** Null if the model does not say what this call does here. */
    Offer offerFor(Call call) {
      return state.offers.get(call.renamed(fromDriver));
    }

    Call callFor(Offer offer) {
      return offer.call.renamed(toDriver);
    }
  }

  /** The text comes in pieces, since a string constant holds at most 65,535 bytes. */
  AlloyGraph(String... pieces) {
    State state = null;
    for (String line : String.join("", pieces).split("\n")) {
      if (line.startsWith("line ")) {
        readLine(line.split(" \\| ", 2));
      } else if (!line.startsWith(" ")) {
        state = new State();
        (line.startsWith("setup ") ? setups : states).add(state);
      } else if (line.contains(" => ")) {
        Offer offer = readOffer(line.trim().split(" => | # "));
        state.offers.put(offer.call, offer);
        hasRefusals |= offer.isRefused;
        hasChoices |= offer.outcomes.size() > 1;
      } else {
        String[] sides = line.trim().split(" = ");
        state.values.put(AlloyValues.unescape(sides[0]), AlloyValues.parse(sides[1]));
      }
    }
  }

  private void readLine(String[] parts) {
    List<String> words = List.of(parts[0].split(" "));
    Set<String> sets =
        words.stream().skip(2).map(AlloyValues::unescape).collect(Collectors.toSet());
    lines.put(words.get(1), new Line(parts[1], sets));
  }

  private Offer readOffer(String[] parts) {
    List<String> cited = parts.length > 2 ? List.of(parts[2].split(" ")) : List.of();
    Offer offer = new Offer(Call.parse(parts[0]), parts[1].equals("refused"), cited);
    if (offer.isRefused) {
      offer.outcomes.add(new Outcome(offer, states.size() - 1));
      return offer;
    }
    for (String choice : parts[1].split(" \\| ")) {
      String[] words = choice.split("[ :]");
      Outcome outcome = new Outcome(offer, Integer.parseInt(words[0]));
      for (int at = 1; at < words.length; at += 2) {
        outcome.renaming.put(AlloyValues.unescape(words[at]), AlloyValues.unescape(words[at + 1]));
      }
      offer.outcomes.add(outcome);
    }
    return offer;
  }

  Place after(Place before, Outcome outcome) {
    Map<String, String> names = new HashMap<>(before.toDriver);
    outcome.renaming.forEach((own, old) -> names.put(own, before.toDriver.getOrDefault(old, old)));
    return new Place(states.get(outcome.state), names);
  }

  Place setup(int number) {
    return new Place(setups.get(number), Map.of());
  }

  List<Outcome> starts(int setup) {
    return setups.get(setup).offers.get(START).outcomes;
  }
}
