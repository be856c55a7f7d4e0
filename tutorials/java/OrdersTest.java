package shop;

import java.util.Set;

class OrdersTest extends ShopTests {
    @Override protected ShopDriver newDriver(ShopDriver.Setup setup) {
        Orders orders = new Orders();
        return new ShopDriver() {
            @Override public void pay(String o)    { orders.pay(o); }
            @Override public void ship(String o)   { orders.ship(o); }
            @Override public void cancel(String o) { orders.cancel(o); }
            @Override public Set<String> paid()    { return orders.paid; }
            @Override public Set<String> shipped() { return orders.shipped; }
        };
    }
}
