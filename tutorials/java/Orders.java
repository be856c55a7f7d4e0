package shop;

import java.util.HashSet;
import java.util.Set;

/** The code of lesson 15, with its bug. */
class Orders {
    final Set<String> paid = new HashSet<>();
    final Set<String> shipped = new HashSet<>();

    void pay(String order) {
        if (!paid.add(order)) throw new IllegalStateException("paid already");
    }

    void ship(String order) {
        if (!paid.contains(order)) throw new IllegalStateException("not paid");
        if (!shipped.add(order)) throw new IllegalStateException("shipped already");
    }

    void cancel(String order) {
        if (!paid.remove(order)) throw new IllegalStateException("not paid");
    }
}
