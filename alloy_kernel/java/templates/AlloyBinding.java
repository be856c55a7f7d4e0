import java.util.LinkedHashMap;
import java.util.Map;

/** How a model's actions and relations are reached through a driver of type D. */
final class AlloyBinding<D> {
  /** Thrown by an observer that the driver leaves out. */
  static final class Unobserved extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unobserved() {
      super("This observer is left out.", null, false, false);
    }
  }

  /** The arguments of a call by their index, or the relations of a setup by their name. */
  static final class Given {
    private final Map<?, AlloyValues> values;
    private final boolean isWide;

    Given(Map<?, AlloyValues> values, boolean isWide) {
      this.values = values;
      this.isWide = isWide;
    }

    @SuppressWarnings("unchecked") // the shape and the caller's type come from one declaration
    <T> T get(Object key, String shape) {
      if (!values.containsKey(key)) {
        throw new AssertionError("This test is older than the model, and has no value for " + key);
      }
      return (T) values.get(key).toJava(shape, isWide);
    }
  }

  interface Action<D> {
    void call(D driver, Given arguments) throws Exception;
  }

  interface Observer<D> {
    Object read(D driver) throws Exception;
  }

  final boolean isWide;
  final Map<String, Action<D>> actions = new LinkedHashMap<>();
  final Map<String, Observer<D>> observers = new LinkedHashMap<>();
  private final Map<String, String> shapes = new LinkedHashMap<>();

  /** With wide integers, a number is a long. */
  AlloyBinding(boolean isWide) {
    this.isWide = isWide;
  }

  void action(String method, Action<D> action) {
    actions.put(method, action);
  }

  void observer(String method, String shape, Observer<D> observer) {
    observers.put(method, observer);
    shapes.put(method, shape);
  }

  void constant(String method, String shape) {
    shapes.put(method, shape);
  }

  /** A relation's value as Java prints it. */
  String show(String method, AlloyValues value) {
    String shape = shapes.get(method); // a regression test may be older than the model
    return String.valueOf(shape == null ? value : value.toJava(shape, true));
  }
}
