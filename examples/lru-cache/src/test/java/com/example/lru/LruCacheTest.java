package com.example.lru;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The driver. {@code mvn test -Dcache=evicts-newest} tries a faulty cache. */
class LruCacheTest extends LruCacheTests {
  @Override
  protected LruCacheDriver newDriver(LruCacheDriver.Setup setup) {
    LruCache cache = Caches.named(System.getProperty("cache", "true"));
    return new LruCacheDriver() {
      private String returned;

      @Override public void put(String k, String v) { returned = cache.put(k, v); }
      @Override public void get(String k) { returned = cache.get(k); }
      @Override public void remove(String k) { returned = cache.remove(k); }

      @Override public Set<String> held() { return cache.keySet(); }
      @Override public Map<String, String> entries() { return cache; }
      @Override public List<String> order() { return List.copyOf(cache.keySet()); }
      @Override public Optional<String> result() { return Optional.ofNullable(returned); }
    };
  }
}
