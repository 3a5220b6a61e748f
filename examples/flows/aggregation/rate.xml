<rate>80</rate>
