import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * What no plan can do. Seeded random calls find faults in state that is hidden, or that depend on
 * an atom's name. Where the model has choices, it then makes every call in every state to which the
 * code's own choices lead.
 */
final class AlloyTour<D> {
  private static final int RUN_LENGTH = 40;
  /** How often the code may decline a way that it once went, before that way is given up. */
  private static final int MOST_MISSES = 20;

  private final AlloyRunner<D> runner;
  private final AlloyGraph graph;
  private final Set<AlloyGraph.Offer> made = new HashSet<>();
  private final Set<AlloyGraph.Outcome> seen = new HashSet<>();
  private final Set<AlloyGraph.State> reached = new HashSet<>();
  private final Map<Object, Integer> misses = new HashMap<>();

  /** A way from one of a session's states to a call that is yet to be made. */
  private static final class Route {
    final Route earlier;
    final AlloyGraph.Outcome last;
    final AlloyGraph.Place origin;

    Route(Route earlier, AlloyGraph.Outcome last, AlloyGraph.Place origin) {
      this.earlier = earlier;
      this.last = last;
      this.origin = origin;
    }
  }

  AlloyTour(AlloyRunner<D> runner) {
    this.runner = runner;
    graph = runner.graph;
  }

  void run(String name, int randomCalls) {
    AlloySession<D> first = runner.check(0, 0, this::note);
    Random random = new Random(1);
    for (int walk = 0, left = randomCalls; left > 0; walk++) {
      int setup = walk % 2 == 0 ? 0 : random.nextInt(graph.setups.size()); // 0 is the largest
      int start = random.nextInt(graph.starts(setup).size());
      int length = Math.min(left, RUN_LENGTH);
      AlloySession<D> done = runner.check(setup, start, session -> wander(session, random, length));
      left -= 1 + done.calls.size();
    }
    for (int setup = 0; setup < graph.setups.size() && graph.hasChoices; setup++) {
      for (int start = 0; start < graph.starts(setup).size(); start++) {
        for (int before = -1; before < progress(); ) {
          before = progress();
          runner.check(setup, start, this::seek);
        }
      }
    }
    if (!first.leftOut.isEmpty()) {
      System.out.println(name + ": not compared, as the driver leaves them out: " + first.leftOut);
    }
    if (graph.hasChoices) {
      System.out.println(name + ": " + coverage());
    }
    runner.requireObserver(first);
  }

  private int progress() {
    return made.size() + misses.values().stream().mapToInt(Integer::intValue).sum();
  }

  private String coverage() {
    int states = graph.states.size();
    int calls = reached.stream().mapToInt(state -> state.offers.size()).sum();
    String text = "the code's choices led to " + reached.size() + " of the model's " + states;
    text += " states, where " + made.size() + " of " + calls + " calls were made.";
    String why = " For the others the state did not recur, or too much of it is hidden.";
    return made.size() < calls ? text + why : text;
  }

  private void wander(AlloySession<D> session, Random random, int length)
      throws AlloySession.Mismatch {
    note(session);
    while (session.calls.size() < length) {
      AlloyGraph.Call call = runner.anyCall(session, random);
      if (call == null) {
        return;
      }
      take(session, call);
    }
  }

  private void seek(AlloySession<D> session) throws AlloySession.Mismatch {
    note(session);
    Route route;
    while (session.calls.size() < RUN_LENGTH && (route = nearest(session)) != null) {
      follow(session, route);
    }
  }

  /** Ends with a new call made or a miss counted, so that the tour ends too. */
  private void follow(AlloySession<D> session, Route route) throws AlloySession.Mismatch {
    List<AlloyGraph.Outcome> steps = new ArrayList<>();
    for (Route part = route; part.last != null; part = part.earlier) {
      steps.add(0, part.last);
    }
    AlloyGraph.Place place = route.origin;
    for (AlloyGraph.Outcome step : steps) {
      AlloyGraph.Place next = graph.after(place, step);
      if (!take(session, place.callFor(step.offer))
          || session.places.stream().noneMatch(each -> each.values.equals(next.values))) {
        misses.merge(step, 1, Integer::sum);
        return;
      }
      place = next;
    }
    AlloyGraph.Offer offer = unmade(place.state);
    if (offer != null) {
      take(session, place.callFor(offer));
      if (!made.contains(offer)) {
        misses.merge(offer, 1, Integer::sum);
      }
    }
  }

  private boolean take(AlloySession<D> session, AlloyGraph.Call call) throws AlloySession.Mismatch {
    if (!session.canJudge(call)) {
      return false;
    }
    for (AlloyGraph.Place place : session.places) {
      made.add(place.offerFor(call));
    }
    session.take(call);
    note(session);
    return true;
  }

  private void note(AlloySession<D> session) {
    seen.addAll(session.outcomes);
    session.places.forEach(place -> reached.add(place.state));
  }

  private Route nearest(AlloySession<D> session) {
    Set<AlloyGraph.State> visited = new HashSet<>();
    Deque<Route> waiting = new ArrayDeque<>();
    session.places.forEach(place -> waiting.add(new Route(null, null, place)));
    while (!waiting.isEmpty()) {
      Route route = waiting.remove();
      AlloyGraph.State state =
          route.last == null ? route.origin.state : graph.states.get(route.last.state);
      if (!visited.add(state)) {
        continue;
      }
      if (unmade(state) != null) {
        return route;
      }
      for (AlloyGraph.Offer offer : state.offers.values()) {
        for (AlloyGraph.Outcome outcome : offer.outcomes) {
          if (seen.contains(outcome) && isHopeful(outcome)) {
            waiting.add(new Route(route, outcome, route.origin));
          }
        }
      }
    }
    return null;
  }

  private AlloyGraph.Offer unmade(AlloyGraph.State state) {
    for (AlloyGraph.Offer offer : state.offers.values()) {
      if (!made.contains(offer) && isHopeful(offer)) {
        return offer;
      }
    }
    return null;
  }

  private boolean isHopeful(Object way) {
    return misses.getOrDefault(way, 0) < MOST_MISSES;
  }
}
