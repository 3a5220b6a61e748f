<trip to="Oslo"><night>2030-01-02</night><night>2030-01-03</night></trip>
