package io.castlift.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the address filter as a pure function, without opening connections. */
class FilteringDnsResolverTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "0.0.0.0",
                "10.1.2.3",
                "172.16.0.1",
                "192.168.1.1",
                "169.254.10.10",
                "100.64.0.1",
                "224.0.0.1",
                "::1",
                "fe80::1",
                "fd00::1",
                "::ffff:10.0.0.1",
                "64:ff9b::a00:1"
            })
    void rejectsNonPublicAddress(String address) throws Exception {
        assertThat(new FilteringDnsResolver(List.of()).isAllowed(InetAddress.getByName(address)))
                .isFalse();
    }

    @Test
    void allowsPublicAddressesAndTheConfiguredNetworks() throws Exception {
        var resolver = new FilteringDnsResolver(List.of("10.1.0.0/16"));
        assertThat(resolver.isAllowed(InetAddress.getByName("93.184.216.34"))).isTrue();
        assertThat(resolver.isAllowed(InetAddress.getByName("10.1.2.3"))).isTrue();
        assertThat(resolver.isAllowed(InetAddress.getByName("10.2.2.3"))).isFalse();
    }
}
