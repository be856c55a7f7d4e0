import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Makes calls on new drivers, and turns a difference from the model into a short bug report. */
final class AlloyRunner<D> {
  private static final int MOST_REPLAYS = 500;
  private static final int MOST_CALLS_PAIRED = 12;

  interface Drivers<D> {
    D create(AlloyBinding.Given setup) throws Exception;
  }

  interface Script<D> {
    void play(AlloySession<D> session) throws AlloySession.Mismatch;
  }

  final AlloyBinding<D> binding;
  final AlloyGraph graph;
  final Drivers<D> drivers;
  final Predicate<Exception> isRefusal;
  /** The observers that are read. */
  Collection<String> compared;

  AlloyRunner(
      AlloyBinding<D> binding,
      AlloyGraph graph,
      Drivers<D> drivers,
      Predicate<Exception> isRefusal) {
    this.binding = binding;
    this.graph = graph;
    this.drivers = drivers;
    this.isRefusal = isRefusal;
    compared = binding.observers.keySet();
  }

  /** A planned run. Where the code's own choices have ruled a call out, another takes its place. */
  void run(int setup, int start, String... calls) {
    Random random = new Random(0);
    Script<D> script =
        session -> {
          for (String text : calls) {
            AlloyGraph.Call planned = AlloyGraph.Call.parse(text);
            AlloyGraph.Call call = session.canJudge(planned) ? planned : anyCall(session, random);
            if (call != null) {
              session.take(call);
            }
          }
        };
    requireObserver(check(setup, start, script));
  }

  /** A run on each line, where there are too many or too long for a class to hold one by one. */
  void runAll(String... pieces) {
    for (String line : String.join("", pieces).split("\n")) {
      String[] parts = line.split(" ", 3);
      String[] calls = parts[2].isEmpty() ? new String[0] : parts[2].split("; ");
      run(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), calls);
    }
  }

  /** Null if no call can be judged here. One that is refused goes nowhere, so it is picked less. */
  AlloyGraph.Call anyCall(AlloySession<D> session, Random random) {
    AlloyGraph.Place place = session.places.get(0);
    List<AlloyGraph.Offer> offers = new ArrayList<>(place.state.offers.values());
    if (session.places.size() > 1) {
      offers.removeIf(offer -> !session.canJudge(place.callFor(offer)));
    }
    if (random.nextInt(4) > 0 && offers.stream().anyMatch(offer -> !offer.isRefused)) {
      offers.removeIf(offer -> offer.isRefused);
    }
    if (offers.isEmpty()) {
      return null;
    }
    // The action first, or one with many arguments would crowd out the others.
    Object[] actions = offers.stream().map(offer -> offer.call.action).distinct().toArray();
    Object action = actions[random.nextInt(actions.length)];
    offers.removeIf(offer -> !offer.call.action.equals(action));
    return place.callFor(offers.get(random.nextInt(offers.size())));
  }

  /** Plays a script on a new driver, and fails the test if it does what the model forbids. */
  AlloySession<D> check(int setup, int start, Script<D> script) {
    Attempt failed = new Attempt(setup, start, script);
    if (failed.mismatch == null) {
      return failed.session;
    }
    Attempt shortest = shortened(failed);
    int count = shortest.session.calls.size();
    int original = failed.session.calls.size();
    String when = count == 0 ? "at the start" : "after " + count + " call" + (count > 1 ? "s" : "");
    when += count < original ? " (shortened from " + original + ")" : "";
    String report = shortest.session.history() + shortest.mismatch.getMessage();
    return Assertions.fail(
        "The code differs from the model " + when + ":\n" + report, shortest.mismatch.getCause());
  }

  /** Skips the test, rather than pass it, if it could not have told one behaviour from another. */
  void requireObserver(AlloySession<D> session) {
    Assumptions.assumeTrue(
        session.leftOut.size() < compared.size() || graph.hasRefusals,
        "No call threw, but the driver has no observer, so nothing was compared with the model.");
  }

  /** Fails if the code goes the whole way of the graph's one path, which is a counterexample. */
  void refute(String fault, String... observers) {
    compared = List.of(observers);
    Assertions.assertTrue(
        binding.observers.keySet().containsAll(compared), "The driver has lost one of " + compared);
    Attempt attempt =
        new Attempt(
            0,
            0,
            session -> {
              Assumptions.assumeTrue(
                  session.leftOut.isEmpty(), "This test needs the observers " + session.leftOut);
              for (AlloyGraph.State state : graph.states) {
                for (AlloyGraph.Call call : state.offers.keySet()) {
                  session.take(call);
                }
              }
            });
    String history = attempt.session.history();
    if (attempt.mismatch == null) {
      Assertions.fail("The code follows the counterexample:\n" + history + fault);
    }
    String report = history + attempt.mismatch.getMessage();
    if (attempt.session.calls.isEmpty()) {
      Assertions.fail(
          "The code does not start where the counterexample does:\n" + report,
          attempt.mismatch.getCause());
    }
    System.out.print("The code leaves the counterexample here:\n" + report);
  }

  private final class Attempt {
    final AlloySession<D> session;
    AlloySession.Mismatch mismatch;

    Attempt(int setup, int start, Script<D> script) {
      session = new AlloySession<>(AlloyRunner.this, setup, start);
      try (session) {
        session.open();
        script.play(session);
      } catch (AlloySession.Mismatch found) {
        mismatch = found;
      }
    }
  }

  /** Drops calls for as long as a new driver still fails on the rest. */
  private Attempt shortened(Attempt failed) {
    Attempt shortest = failed;
    int replays = 0;
    for (boolean isShorter = true; isShorter; ) {
      isShorter = false;
      for (List<AlloyGraph.Call> fewer : subsequences(shortest.session.calls)) {
        if (++replays > MOST_REPLAYS) {
          return shortest;
        }
        Attempt again = new Attempt(failed.session.setup, failed.session.start, replay(fewer));
        if (again.mismatch != null) {
          shortest = again;
          isShorter = true;
          break;
        }
      }
    }
    return shortest;
  }

  private Script<D> replay(List<AlloyGraph.Call> calls) {
    return session -> {
      for (AlloyGraph.Call call : calls) {
        if (session.canJudge(call)) {
          session.take(call);
        }
      }
    };
  }

  /** Without a stretch of calls, the longest first; then without two, such as a lock and unlock. */
  private static List<List<AlloyGraph.Call>> subsequences(List<AlloyGraph.Call> calls) {
    List<List<AlloyGraph.Call>> shorter = new ArrayList<>();
    int last = calls.size() - 1;
    for (int size = last; size > 0 && shorter.size() < MOST_REPLAYS; size /= 2) {
      for (int from = 0; from < last && shorter.size() < MOST_REPLAYS; from += size) {
        shorter.add(without(calls, from, Math.min(from + size, last)));
      }
    }
    for (int second = 1; second < last && last < MOST_CALLS_PAIRED; second++) {
      for (int first = 0; first < second; first++) {
        shorter.add(without(without(calls, second, second + 1), first, first + 1));
      }
    }
    return shorter;
  }

  private static List<AlloyGraph.Call> without(List<AlloyGraph.Call> calls, int from, int to) {
    List<AlloyGraph.Call> rest = new ArrayList<>(calls);
    rest.subList(from, to).clear();
    return rest;
  }
}
