package com.example.lru;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The true cache and five faulty ones, by name. */
@SuppressWarnings("serial")
public final class Caches {
  private static final int CAPACITY = 2;

  private Caches() {}

  public static LruCache named(String name) {
    switch (name) {
      case "true":
        return new LruCache(CAPACITY);
      case "get-does-not-refresh":
        return new LruCache(CAPACITY) {
          @Override
          public String get(Object key) {
            return new LinkedHashMap<>(this).get(key);
          }
        };
      case "put-does-not-refresh":
        return new LruCache(CAPACITY) {
          @Override
          public String put(String key, String value) {
            for (Map.Entry<String, String> entry : entrySet()) {
              if (entry.getKey().equals(key)) {
                return entry.setValue(value);
              }
            }
            return super.put(key, value);
          }
        };
      case "evicts-newest":
        return new LruCache(CAPACITY) {
          @Override
          public String put(String key, String value) {
            if (size() == CAPACITY && !containsKey(key)) {
              remove(List.copyOf(keySet()).get(CAPACITY - 1));
            }
            return super.put(key, value);
          }
        };
      case "evicts-on-update":
        return new LruCache(CAPACITY) {
          @Override
          public String put(String key, String value) {
            if (size() == CAPACITY) {
              remove(keySet().iterator().next());
            }
            return super.put(key, value);
          }
        };
      case "one-too-many":
        return new LruCache(CAPACITY + 1);
      default:
        throw new IllegalArgumentException("There is no cache named " + name);
    }
  }
}
