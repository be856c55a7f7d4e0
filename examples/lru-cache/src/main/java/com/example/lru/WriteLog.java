package com.example.lru;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a seeded run of a cache as JSON Lines. Its arguments are [CACHE [EVENTS [SEED]]]. */
public final class WriteLog {
  private static final List<String> KEYS = List.of("a", "b", "c");
  private static final List<String> VALUES = List.of("x", "y");

  private WriteLog() {}

  public static void main(String[] args) {
    LruCache cache = Caches.named(args.length > 0 ? args[0] : "true");
    int events = args.length > 1 ? Integer.parseInt(args[1]) : 100;
    Random random = new Random(args.length > 2 ? Long.parseLong(args[2]) : 2);
    for (int event = 0; event < events; event++) {
      String key = KEYS.get(random.nextInt(KEYS.size()));
      String action = List.of("put", "put", "put", "get", "get", "remove").get(random.nextInt(6));
      String arguments = "\"k\": \"" + key + "\"";
      String result;
      if (action.equals("put")) {
        String value = VALUES.get(random.nextInt(VALUES.size()));
        arguments += ", \"v\": \"" + value + "\"";
        result = cache.put(key, value);
      } else {
        result = action.equals("get") ? cache.get(key) : cache.remove(key);
      }
      System.out.printf(
          "{\"action\": \"%s\", \"args\": {%s}, \"state\": {%s}}%n",
          action, arguments, state(cache, result));
    }
  }

  /** Cache.order is left out, for the model to work out. */
  private static String state(LruCache cache, String result) {
    return String.format(
        "\"Held\": %s, \"Cache.entries\": %s, \"Cache.result\": %s",
        list(cache.keySet().stream().sorted().map(WriteLog::row)),
        list(cache.entrySet().stream().map(e -> row("Cache", e.getKey(), e.getValue())).sorted()),
        list(Stream.ofNullable(result).map(value -> row("Cache", value))));
  }

  private static String row(String... atoms) {
    return list(Stream.of(atoms).map(atom -> "\"" + atom + "\""));
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(", ", "[", "]"));
  }
}
