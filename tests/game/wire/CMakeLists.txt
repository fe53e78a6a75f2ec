vitrine_add_test(wire SOURCES address_test.cpp channel_test.cpp hmac_test.cpp messages_test.cpp
                 USES vitrine::wire)
