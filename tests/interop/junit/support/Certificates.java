package support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** An issuer, and PKCS#12 files of the certificates that it signs, made by `openssl`. */
public final class Certificates {
    public static final String PASSWORD = "secret";

    private final Path folder;

    public Certificates(Path folder, String name) throws Exception {
        this.folder = folder;
        openssl("req -x509 -nodes -keyout issuer.key -out issuer.crt -subj /CN=" + name
            + " -newkey ec -pkeyopt ec_paramgen_curve:P-256");
    }

    /** The label is also the common name. The file holds the issuer's certificate too. */
    public Path issue(String label, Path into) throws Exception {
        Path store = into.resolve(label + ".p12");
        openssl("req -x509 -nodes -keyout own.key -out own.crt -subj /O=Acme/CN=" + label
            + " -newkey rsa:2048 -CA issuer.crt -CAkey issuer.key"
            + " -addext basicConstraints=CA:FALSE");
        openssl("pkcs12 -export -inkey own.key -in own.crt -certfile issuer.crt -name " + label
                + " -passout pass:" + PASSWORD + " -out",
            store.toString());
        return store;
    }

    /** Sockets that trust this issuer, and show the certificate in the file, unless it is null. */
    public SSLSocketFactory sockets(Path own) throws IOException, GeneralSecurityException {
        var store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (var file = Files.newInputStream(folder.resolve("issuer.crt"))) {
            store.setCertificateEntry(
                "issuer", CertificateFactory.getInstance("X.509").generateCertificate(file));
        }
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var keys = KeyManagerFactory.getInstance("SunX509");
        char[] password = PASSWORD.toCharArray();
        keys.init(own == null ? store : KeyStore.getInstance(own.toFile(), password), password);
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }

    private void openssl(String words, String... more) throws Exception {
        var line = new ArrayList<>(List.of(("openssl " + words).split(" ")));
        line.addAll(List.of(more));
        Installation.run(new ProcessBuilder(line).directory(folder.toFile()), new byte[0])
            .succeeded();
    }
}
