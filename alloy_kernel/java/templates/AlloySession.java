import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One driver from its creation on, and the model's states that fit all that was seen of it. */
final class AlloySession<D> implements AutoCloseable {
  private static final int MOST_ALTERNATIVES = 6;

  /** The code did what the model does not allow. The message is the last part of a report. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1L;

    Mismatch(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** Where a call may lead. */
  private static final class Candidate {
    final AlloyGraph.Outcome outcome;
    final AlloyGraph.Place place;

    Candidate(AlloyGraph.Outcome outcome, AlloyGraph.Place place) {
      this.outcome = outcome;
      this.place = place;
    }
  }

  final int setup;
  final int start;
  final List<AlloyGraph.Call> calls = new ArrayList<>();
  final Set<String> leftOut = new LinkedHashSet<>();
  /** More than one where the model has a choice and an observer is left out. */
  List<AlloyGraph.Place> places;
  /** Those of the last call that fit what was seen. */
  List<AlloyGraph.Outcome> outcomes = List.of();

  private final AlloyRunner<D> runner;
  private final List<String> history = new ArrayList<>();
  private Map<String, AlloyValues> observed = Map.of();
  private D driver;

  AlloySession(AlloyRunner<D> runner, int setup, int start) {
    this.runner = runner;
    this.setup = setup;
    this.start = start;
    places = List.of(runner.graph.setup(setup));
  }

  /** Creates the driver. It may start in any initial state of its setup. */
  void open() throws Mismatch {
    Map<String, AlloyValues> given = new LinkedHashMap<>(places.get(0).values);
    AlloyGraph.Outcome planned = runner.graph.starts(setup).get(start);
    given.putAll(runner.graph.after(places.get(0), planned).values);
    history.add("newDriver(" + String.join(", ", shown(given)) + ")");
    try {
      driver = runner.drivers.create(new AlloyBinding.Given(given, runner.binding.isWide));
    } catch (Exception | AssertionError thrown) {
      throw new Mismatch("newDriver threw " + thrown + "\n", thrown);
    }
    keepWhatFits(candidates(AlloyGraph.START, false));
  }

  /** Whether the model says what the call does, whichever of the states the code is in. */
  boolean canJudge(AlloyGraph.Call call) {
    return places.stream().allMatch(place -> place.offerFor(call) != null);
  }

  void take(AlloyGraph.Call call) throws Mismatch {
    calls.add(call);
    history.add(calls.size() + ". " + call);
    Throwable thrown = attempt(call);
    boolean isRefused = thrown instanceof Exception && runner.isRefusal.test((Exception) thrown);
    List<Candidate> candidates = candidates(call, isRefused);
    if (candidates.isEmpty() || (thrown != null && !isRefused)) {
      AlloyGraph.Offer offer = places.get(0).offerFor(call);
      String expected = offer.isRefused ? "a refusal, as its guard is false" : "no exception";
      String seen = thrown == null ? "it returned" : thrown.toString();
      String text = contrast(call.toString(), List.of(expected), seen);
      throw new Mismatch(text + before() + cited(List.of(offer), Set.of()), thrown);
    }
    if (isRefused) {
      history.set(history.size() - 1, history.get(history.size() - 1) + ", refused");
    }
    keepWhatFits(candidates);
  }

  private Throwable attempt(AlloyGraph.Call call) {
    AlloyBinding.Action<D> action = runner.binding.actions.get(call.action);
    if (action == null) {
      throw new IllegalStateException("The driver has no action " + call.action + " any more.");
    }
    try {
      action.call(driver, new AlloyBinding.Given(call.arguments, runner.binding.isWide));
      return null;
    } catch (InterruptedException stop) { // JUnit's timeout, and no refusal
      java.lang.Thread.currentThread().interrupt();
      throw new AssertionError("The test was interrupted in the last of:\n" + history(), stop);
    } catch (Exception | AssertionError | StackOverflowError thrown) {
      return thrown;
    }
  }

  private List<Candidate> candidates(AlloyGraph.Call call, boolean isRefused) {
    List<Candidate> candidates = new ArrayList<>();
    for (AlloyGraph.Place place : places) {
      AlloyGraph.Offer offer = place.offerFor(call);
      if (offer.isRefused == isRefused) {
        for (AlloyGraph.Outcome outcome : offer.outcomes) {
          candidates.add(new Candidate(outcome, runner.graph.after(place, outcome)));
        }
      }
    }
    return candidates;
  }

  private void keepWhatFits(List<Candidate> candidates) throws Mismatch {
    Map<String, AlloyValues> now = observe();
    Map<Integer, List<Candidate>> byDistance = new HashMap<>();
    for (Candidate each : candidates) {
      byDistance.computeIfAbsent(differing(each, now).size(), key -> new ArrayList<>()).add(each);
    }
    int least = byDistance.keySet().stream().min(Integer::compare).orElseThrow();
    List<Candidate> nearest = byDistance.get(least);
    if (least > 0) {
      throw new Mismatch(differences(nearest, now), null);
    }
    Map<Object, AlloyGraph.Place> distinct = new LinkedHashMap<>();
    for (Candidate each : nearest) {
      distinct.putIfAbsent(List.copyOf(each.place.values.values()), each.place);
    }
    places = new ArrayList<>(distinct.values());
    outcomes = nearest.stream().map(each -> each.outcome).collect(Collectors.toList());
    observed = now;
  }

  private Map<String, AlloyValues> observe() throws Mismatch {
    Map<String, AlloyValues> now = new LinkedHashMap<>();
    for (String name : runner.compared) {
      try {
        now.put(name, AlloyValues.of(runner.binding.observers.get(name).read(driver)));
      } catch (AlloyBinding.Unobserved omitted) {
        leftOut.add(name);
      } catch (Exception | AssertionError thrown) {
        throw new Mismatch(name + "() threw " + thrown + "\n" + before(), thrown);
      }
    }
    return now;
  }

  private static List<String> differing(Candidate candidate, Map<String, AlloyValues> now) {
    List<String> names = new ArrayList<>(now.keySet());
    names.removeIf(name -> now.get(name).equals(candidate.place.values.get(name)));
    return names;
  }

  private String differences(List<Candidate> nearest, Map<String, AlloyValues> now) {
    Map<String, Set<String>> expected = new LinkedHashMap<>();
    List<AlloyGraph.Offer> offers = new ArrayList<>();
    for (Candidate each : nearest) {
      offers.add(each.outcome.offer);
      for (String name : differing(each, now)) {
        String value = runner.binding.show(name, each.place.values.get(name));
        expected.computeIfAbsent(name, key -> new LinkedHashSet<>()).add(value);
      }
    }
    StringBuilder text = new StringBuilder();
    for (String name : expected.keySet()) {
      String seen = runner.binding.show(name, now.get(name));
      text.append(contrast(name + "()", List.copyOf(expected.get(name)), seen));
    }
    return text + before() + cited(offers, expected.keySet());
  }

  private static String contrast(String subject, List<String> expected, String seen) {
    int count = Math.min(expected.size(), MOST_ALTERNATIVES);
    List<String> listed = new ArrayList<>(expected.subList(0, count));
    if (count < expected.size()) {
      listed.add("one of " + (expected.size() - count) + " more");
    }
    String alternatives = String.join("\n          or: ", listed);
    return subject + "\n    expected: " + alternatives + "\n    observed: " + seen + "\n";
  }

  /** The state before the last call, with what is hidden of it if only one value fits. */
  private String before() {
    if (calls.isEmpty()) {
      return "";
    }
    Map<String, AlloyValues> known = new LinkedHashMap<>(places.get(0).values);
    places.forEach(place -> known.entrySet().retainAll(place.values.entrySet()));
    StringBuilder text = new StringBuilder("Before the last call:\n");
    known.forEach(
        (name, value) -> {
          String remark = observed.containsKey(name) ? "" : " (in the model; not observed)";
          text.append("    " + name + " = " + runner.binding.show(name, value) + remark + "\n");
        });
    return known.isEmpty() ? "" : text.toString();
  }

  /** The model's lines that set these relations, or else all that apply. */
  private String cited(List<AlloyGraph.Offer> offers, Set<String> relations) {
    Set<String> all = new LinkedHashSet<>();
    Set<String> setting = new LinkedHashSet<>();
    for (AlloyGraph.Offer offer : offers) {
      for (String key : offer.lines) {
        AlloyGraph.Line line = runner.graph.lines.get(key);
        all.add(line.text + "\n");
        if (line.sets.stream().anyMatch(relations::contains)) {
          setting.add(line.text + "\n");
        }
      }
    }
    return String.join("", setting.isEmpty() ? all : setting);
  }

  private List<String> shown(Map<String, AlloyValues> values) {
    List<String> shown = new ArrayList<>();
    values.forEach((name, value) -> shown.add(name + " = " + runner.binding.show(name, value)));
    return shown;
  }

  /** The calls so far, one on each line. */
  String history() {
    return history.stream().map(line -> "    " + line + "\n").collect(Collectors.joining());
  }

  @Override
  public void close() {
    try {
      if (driver instanceof AutoCloseable) {
        ((AutoCloseable) driver).close();
      }
    } catch (Exception thrown) {
      throw new AssertionError("The driver could not be closed after:\n" + history(), thrown);
    }
  }
}
