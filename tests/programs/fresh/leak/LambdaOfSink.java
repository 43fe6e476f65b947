// A lambda is a sink by its interface, whatever its own code does.
// policy: secret LambdaOfSink.secret; entry LambdaOfSink.run; sink Out.put; sink LambdaOfSink.Wire.take; flows implicit;
// runs: same (the policy's own sink prints nothing)
public class LambdaOfSink {
    static int secret;

    interface Port {
        void take(int value);
    }

    interface Wire extends Port {
        void take(int value);
    }

    public static void run(int input) {
        Wire wire = value -> {};
        Port port = wire;
        port.take(secret);
    }
}
