<fare to="Oslo">410</fare>
